// Looking back at a scored hand: the expert's review of your moves, and the check of its deal.

import { button, fill, h, redraw } from "../draw/dom.js";
import { cardNames } from "../draw/words.js";
import { from } from "../shell/features.js";
import { announce, report } from "../shell/notices.js";
import { api } from "../shell/session.js";
import { labelled, note, panel } from "../shell/widgets.js";
import { checkDeal } from "./deal-check.js";
import { reviewOf, reviewedMoves } from "./review.js";

const BUSY = "The server is busy. This will appear as soon as it has room.";

/**
 * `onMove(seq)` shows a reviewed move on the table. `onReview(hand, moves)` hears of each review
 * that opens, and gets `null` and no moves when it closes.
 */
export function createHandNotes({ signal, onMove, onReview }) {
  let view = null;
  let request = null;
  const result = h("div", { class: "stack findings" });
  const picker = h("select", { onchange: clear });
  const openReview = () => ask("The expert is going over it…", reviewed);
  const review = button("Review my play", openReview);
  const check = button("Check this deal", () => ask("Dealing it again…", checked));
  const close = button("Close", clear, { hidden: true });
  const added = from("scored hand", () => ({ view, hand: Number(picker.value) }));
  const buttons = [review, check, added.map((each) => each.element), close];
  const controls = h("div", { class: "row" }, labelled("Hand", picker), buttons);
  const element = panel("Look back", controls, result);
  element.classList.add("hand-notes");

  function clear() {
    if (!request) return;
    request.abort();
    request = null;
    close.hidden = true;
    fill(result);
    onReview(null, []);
  }

  async function ask(meanwhile, find) {
    clear();
    const mine = (request = new AbortController());
    close.hidden = false;
    fill(result, note(meanwhile));
    const options = { signal: mine.signal, onBusy: () => fill(result, note(BUSY)) };
    const answer = await find(Number(picker.value), options).catch(report);
    if (mine.signal.aborted) return;
    if (!answer) return clear();
    fill(result, answer);
    announce(result.firstChild.textContent);
  }

  async function reviewed(hand, options) {
    const moves = await reviewedMoves(view, hand, options);
    onReview(hand, moves);
    return reviewOf(moves, view, onMove);
  }

  async function checked(hand, options) {
    const events = await api.all(`/games/${view.id}/events?limit=1000`, options);
    const { chosen } = events.find(({ type, data }) => type === "hand_dealt" && data.hand_number === hand).data;
    if (chosen) return note(`Hand ${hand} was chosen for practice, so there is no shuffle to check.`);
    return verdictOf(await checkDeal(events, hand, view.trumps), hand);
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
    review.hidden = !view.sat || (!view.hints && view.status === "active");
    for (const each of added) each.draw(view);
    // A newly scored hand does not take away what is being read.
    const chosen = request ? Number(picker.value) : hands.at(-1);
    const option = (hand) => h("option", { selected: hand === chosen }, hand);
    redraw(picker, hands, () => hands.map(option));
  }

  /** Open a hand's review, if this player has one. */
  async function reviewHand(hand) {
    choose(hand);
    if (!review.hidden && picker.value) await openReview();
  }

  signal.addEventListener("abort", () => request?.abort());
  return { element, draw, choose, review: reviewHand };
}

function verdictOf(found, hand) {
  const { seed, commitment, cut, added, removed, pooled, seedHolds, cutHolds, cardsHold } = found;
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
    pooled && note("Partners whose pass you did not see are checked as a pair."),
    h(
      "dl",
      { class: "facts" },
      fact("Commitment", commitment),
      fact("Seed", seed),
      cut && fact("Cut", cut),
      added.length > 0 && fact("Deck", `With ${cardNames(added)} for ${cardNames(removed)}`),
    ),
  ];
}
