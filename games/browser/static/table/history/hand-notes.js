// Looking back at a scored hand: the expert's review of your moves, and the check of its deal.

import { button, fill, h, redraw } from "../draw/dom.js";
import { bidName, cardName, count } from "../draw/words.js";
import { announce, report } from "../shell/notices.js";
import { api, session } from "../shell/session.js";
import { labelled, note, panel } from "../shell/widgets.js";
import { checkDeal } from "./deal-check.js";

/** `onMove(seq)` shows a reviewed move on the table. */
export function createHandNotes({ signal, onMove }) {
  let view = null;
  let asked = 0;
  const result = h("div", { class: "findings" });
  const picker = h("select", { onchange: clear });
  const review = button("Review my play", () => ask("The expert is going over it…", reviewed));
  const check = button("Check this deal", () => ask("Dealing it again…", checked));
  const controls = h("div", { class: "row" }, labelled("Hand", picker), review, check);
  const element = panel("Look back", controls, result);
  element.classList.add("hand-notes");

  function clear() {
    asked += 1;
    fill(result);
  }

  async function ask(meanwhile, find) {
    const question = (asked += 1);
    fill(result, note(meanwhile));
    const answer = await find(Number(picker.value)).catch(report);
    if (question !== asked) return;
    fill(result, answer);
    if (answer) announce(result.firstChild.textContent);
  }

  async function reviewed(hand) {
    const { moves } = await api.get(`/games/${view.id}/hands/${hand}/review`, { signal });
    return reviewOf(moves, onMove);
  }

  async function checked(hand) {
    const events = await api.all(`/games/${view.id}/events?limit=1000`, { signal });
    return verdictOf(await checkDeal(events, hand), hand);
  }

  function choose(hand) {
    if (picker.value === `${hand}`) return;
    picker.value = hand;
    clear();
  }

  function draw(latest) {
    view = latest;
    const hands = view.scoresheet.map((row) => row.hand_number);
    element.hidden = hands.length === 0;
    review.hidden = !Object.values(view.seats).some(
      ({ player }) => player?.id === session.player?.id,
    );
    redraw(picker, hands, () => {
      clear();
      return hands.map((hand) => h("option", { selected: hand === hands.at(-1) }, hand));
    });
  }
  return { element, draw, choose };
}

function reviewOf(moves, onMove) {
  if (!moves.length) return note("You made no moves of your own in this hand.");
  const name = (move) => (move.bid ? `Bid ${bidName(move.bid)}` : cardName(move.card));
  const agreed = (move) => name(move) === name(move.expert);
  const lost = moves.reduce((sum, move) => sum + move.points_lost, 0);
  const summary =
    `You matched the expert on ${moves.filter(agreed).length} of ${count(moves.length, "move")}, ` +
    `and gave up about ${count(Math.round(lost), "point")}.`;
  const row = (move) =>
    h(
      "li",
      null,
      button(name(move), () => onMove(move.seq), { class: "link", title: "Show in the replay" }),
      h(
        "span",
        { class: "grow" },
        agreed(move) ? "As the expert would" : `Expert: ${name(move.expert)}`,
        !agreed(move) && h("small", null, move.reason),
      ),
      move.points_lost > 0 && h("span", { class: "badge bad" }, `-${move.points_lost} points`),
    );
  const list = h("ol", { class: "rows review", "aria-label": "Your moves" }, moves.map(row));
  return [h("p", { class: "verdict" }, summary), list];
}

function verdictOf({ seed, commitment, cut, seedHolds, cutHolds, cardsHold }, hand) {
  const fair = seedHolds && cutHolds && cardsHold;
  const line = (holds, yes, no) => h("li", { class: holds ? "holds" : "fails" }, holds ? yes : no);
  const fact = (label, value) => [h("dt", null, label), h("dd", null, value)];
  return [
    h(
      "p",
      { class: `verdict ${fair ? "holds" : "fails"}` },
      fair
        ? `Hand ${hand} is verified: it was dealt as committed.`
        : `Hand ${hand} does not check out.`,
    ),
    h(
      "ul",
      { class: "checks" },
      line(
        seedHolds,
        "The seed matches the commitment made before the deal.",
        "The seed is not the one that the server committed to.",
      ),
      line(
        cutHolds,
        cut ? "The players' cut was used." : "Nobody cut, and no cut was added.",
        "The cut that was used is not the players'.",
      ),
      line(
        cardsHold,
        "Dealt again in this browser, all 52 cards fall where they did.",
        "Dealt again in this browser, the cards fall differently.",
      ),
    ),
    h(
      "dl",
      { class: "facts" },
      fact("Commitment", commitment),
      fact("Seed", seed),
      cut && fact("Cut", cut),
    ),
  ];
}
