// The words under a lesson's table: what to do, why a move is wrong, and the way on.

import { h, redraw } from "../draw/dom.js";
import { isMyTurn } from "../play/prompt.js";
import { announce } from "../shell/notices.js";

const DEALT = 13;

/**
 * What the table asks of a coach: its `element` and `title`, `draw`, any `objection(view, choice)`
 * to a legal move, and whether it `isDone(view)`, at which the table stands still.
 */
export function createCoach(lesson, { title, wayOn, onDone }) {
  const { steps } = lesson;
  const [text, ways] = [h("p"), h("div", { class: "row" })];
  const progress = h("small");
  const head = h("div", { class: "row" }, h("b", { class: "grow" }, title), progress, h("a", { href: "#/learn" }, "Lessons"));
  const element = h("section", { class: "coach", "aria-label": "Lesson" }, head, text, ways);

  /** How many of the steps have been taken. */
  function taken({ you, seats }) {
    const bids = lesson.bid === undefined && seats[you.seat].bid ? 1 : 0;
    return bids + DEALT - you.cards.length;
  }
  const isDone = (view) => Boolean(view.you) && taken(view) >= steps.length && Boolean(view.taker);

  function objection(view, { card, bid }) {
    const [step, choice] = [steps[taken(view)], card ?? bid.tricks];
    if (!step) return "This lesson is over.";
    return step.right.includes(choice) ? null : `${step.wrong(choice)} Try again.`;
  }

  function draw(view, { refusal }) {
    if (!view.you) return;
    const at = taken(view);
    const asking = isMyTurn(view) && (view.phase === "playing" || lesson.bid === undefined);
    const said = [steps[at - 1]?.after, asking && steps[at]?.ask].filter(Boolean).join(" ");
    // A step that was skipped past, as in a hidden tab, still ends the lesson.
    const done = isDone(view) || (at >= steps.length && asking);
    const words = refusal ?? (said || "Watch the others play.");
    progress.textContent = `${Math.min(at + 1, steps.length)} of ${steps.length}`;
    text.classList.toggle("wrong", Boolean(refusal));
    redraw(text, [words], () => {
      if (!refusal) announce(asking && !done ? steps[at].ask : words);
      return words;
    });
    redraw(ways, [done], () => done && (onDone(), wayOn));
  }
  return { element, title, draw, objection, isDone };
}
