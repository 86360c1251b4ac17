// The expert's review of a hand: the list of your moves, and the comment on one of them.

import { moveLabel, optionsTable } from "../advice/options.js";
import { button, h, redraw } from "../draw/dom.js";
import { count } from "../draw/words.js";
import { api, session } from "../shell/session.js";
import { note, panel } from "../shell/widgets.js";

const agreed = (move) => moveLabel(move) === moveLabel(move.expert);
const verdict = (move) =>
  agreed(move) ? "As the expert would" : `Expert: ${moveLabel(move.expert)}`;
const why = (move) => move.comparison ?? move;
const bars = (move, seat) => optionsTable({ ...move, ...why(move) }, { seat, made: move, rows: 3 });
const cost = ({ points_lost: lost }) =>
  lost > 0 && h("span", { class: "badge bad" }, `-${count(lost, "point")}`);

// A review is costly and never changes, so going to the replay and back asks for it only once.
const fetched = new Map();

export async function reviewedMoves(game, hand, options) {
  const key = `${session.player?.id} ${game} ${hand}`;
  if (!fetched.has(key)) {
    fetched.set(key, (await api.get(`/games/${game}/hands/${hand}/review`, options)).moves);
  }
  return fetched.get(key);
}

export function reviewOf(moves, seat, onMove) {
  if (!moves.length) return note("You made no moves of your own in this hand.");
  const lost = moves.reduce((sum, move) => sum + move.points_lost, 0);
  const summary =
    `You matched the expert on ${moves.filter(agreed).length} of ${count(moves.length, "move")}, ` +
    `and gave up about ${count(Math.round(lost), "point")}.`;
  const link = { class: "link", title: "Show in the replay" };
  const row = (move) =>
    h(
      "li",
      null,
      button(moveLabel(move), () => onMove(move.seq), link),
      h("span", { class: "grow" }, verdict(move)),
      cost(move),
      !agreed(move) && [h("small", null, why(move).reason), bars(move, seat)],
    );
  const list = h("ol", { class: "rows review", "aria-label": "Your moves" }, moves.map(row));
  return [h("p", { class: "verdict" }, summary), list];
}

/** Goes beside the replay. `draw(moves, seq)` comments on the position at `seq`. */
export function createComment(seat, onMove) {
  let [earlier, later] = [];
  const text = h("div", { class: "stack", "aria-live": "polite" });
  const back = button("‹", () => earlier && onMove(earlier.seq));
  const on = button("›", () => later && onMove(later.seq));
  back.ariaLabel = back.title = "Your previous move";
  on.ariaLabel = on.title = "Your next move";
  const element = panel("Review", h("div", { class: "row" }, back, on), text);
  element.classList.add("comment");

  function draw(moves, seq) {
    element.hidden = moves.length === 0;
    earlier = moves.findLast((move) => move.seq < seq);
    later = moves.find((move) => move.seq > seq);
    back.ariaDisabled = !earlier;
    on.ariaDisabled = !later;
    const move = moves.find((each) => each.seq === seq);
    redraw(text, [move ?? null], () =>
      move
        ? [
            h("p", null, h("b", null, `You: ${moveLabel(move)}. `), verdict(move), ". ", cost(move)),
            note(why(move).reason),
            bars(move, seat),
          ]
        : note("Step to one of your own moves to see what the expert makes of it."),
    );
  }
  return { element, draw };
}
