// Beside the table: a hint's options, the scores, the last trick, a look back, the people, and the way out.

import { optionsTable } from "../advice/options.js";
import { button, h, redraw } from "../draw/dom.js";
import { pastTrick, playedBy } from "../draw/past-trick.js";
import { createScores } from "../draw/scores.js";
import { rulesSentence } from "../draw/table-rules.js";
import { capital, clockName, isOneHand } from "../draw/words.js";
import { createHandNotes } from "../history/hand-notes.js";
import { createLock } from "../lobby/hosting.js";
import { shareTable } from "../lobby/share.js";
import { createPeople } from "../people/at-table.js";
import { reservedSeat } from "../shell/own-seat.js";
import { note, panel } from "../shell/widgets.js";
import { soundSwitch } from "./chime.js";
import { concessionNews } from "./shortcuts.js";

export function createSidebar({ id, signal, onCut, onConcede, onLeave }) {
  const scores = createScores();
  // The browser's history holds which review is open, so that Back returns to it.
  const notes = createHandNotes({
    signal,
    onMove: (seq) => (location.hash = `#/replay/${id}/${seq}/review`),
    onReview: (hand) => history.replaceState({ review: hand }, ""),
  });
  let reopen = history.state?.review;
  const trick = h("div", { class: "last-trick" });
  const lastTrick = panel("Last trick", trick);
  const about = h("div", { class: "stack" });
  const why = "Mix your own randomness into the next deal, so that the server cannot choose it";
  const cut = button("Cut the deck", onCut, { title: why });
  const leave = button("Leave table", onLeave);
  const concede = button("Concede", onConcede);
  const offers = h("p", { class: "offers" });
  const replay = h("a", { href: `#/replay/${id}` }, "Replay");
  const [people, share] = [createPeople({ signal }), h("div", { class: "stack" })];
  const lock = createLock(id);
  const controls = h("div", { class: "row" }, cut, lock.element, concede, leave, replay);
  const sound = soundSwitch();
  const table = panel("This table", about, share, sound, offers, controls);
  const bars = h("div");
  const options = panel("What the expert weighed", bars);
  const panels = [options, scores.element, lastTrick, notes.element, people.element, table];
  const element = h("aside", { class: "stack" }, panels);

  function showOptions() {
    options.tabIndex = -1;
    options.focus({ preventScroll: true });
    options.scrollIntoView({ block: "nearest" });
  }

  function draw(view, { hint }) {
    redraw(bars, [hint], () => hint && optionsTable(hint, { seat: view.you?.seat, rows: 6 }));
    options.hidden = !bars.firstChild;
    scores.draw(view);
    notes.draw(view);
    people.draw(view);
    if (reopen) notes.review(reopen).then(() => notes.element.scrollIntoView({ block: "nearest" }));
    reopen = null;
    lastTrick.hidden = !view.last_trick;
    const last = view.last_trick;
    redraw(trick, [last], () => last && pastTrick(last, view.trumps, (seat) => playedBy(view, seat, last.hand_number)));
    const code = Object.values(view.seats).some(({ bot }) => bot) && !view.locked && view.code;
    redraw(share, [code], () => code && [note("A friend can take a bot's seat:"), shareTable(code)]);
    const facts = [view.rated ? "Rated" : `${capital(view.bot_level)} bots`];
    if (view.partner_level !== view.bot_level) facts.push(`${capital(view.partner_level)} partner`);
    if (view.mode === "table" && !view.rated) facts.unshift("Unrated");
    if (view.locked) facts.push("Locked");
    if (view.turn_seconds) facts.push(`${clockName(view.turn_seconds)} a turn`);
    if (view.phase === "playing") facts.push(`Spades ${view.spades_broken ? "" : "not "}broken`);
    const rules = rulesSentence(view.rules, isOneHand(view));
    redraw(about, facts, () => [note(rules), note(facts.join(" · "))]);
    lock.draw(view);
    cut.disabled = !view.you?.can_cut;
    const seated = view.you && ["waiting", "active"].includes(view.status);
    cut.hidden = !seated || ["duplicate", "practice"].includes(view.mode);
    concede.hidden = !view.you?.can_concede;
    offers.textContent = (view.status === "active" && concessionNews(view)) || "";
    offers.hidden = !offers.textContent;
    sound.hidden = !seated;
    leave.hidden = !seated && !reservedSeat(view);
  }
  return { element, draw, showOptions };
}
