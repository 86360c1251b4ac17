// The expert's review of a hand: the moves that mattered, all of them, and the comment on one.

import { explained } from "../advice/explained.js";
import { moveLabel, optionsTable } from "../advice/options.js";
import { button, h, redraw } from "../draw/dom.js";
import { pastTrick, playedBy } from "../draw/past-trick.js";
import { SEATS, count, nearSeat } from "../draw/words.js";
import { from } from "../shell/features.js";
import { api, session } from "../shell/session.js";
import { note, panel } from "../shell/widgets.js";

/** The expert's figures come from guessed deals, so a smaller gap may be only their noise. */
const LEAST_COST = 2;
const MOST_SHOWN = 3;
/** The most that a page of events holds, which is more than a hand has. */
const HAND_EVENTS = 1000;

const why = (move) => move.comparison ?? move;
/** With the cards face down, the choice was only whether to look. */
const advised = (move) => (moveLabel(move.options[0] ?? move.expert) === "Look first" ? {} : move.expert);
const agreed = (move) => moveLabel(move) === moveLabel(move.expert);
const costly = (move) => move.points_lost >= LEAST_COST && why(move).reason_code !== "equal_cards";
const bars = (move, seat) => optionsTable({ ...move, ...why(move) }, { seat, made: move, rows: 3 });
const cost = (move) =>
  costly(move) && h("span", { class: "badge bad" }, `-${count(Math.round(move.points_lost), "point")}`);

function verdict(move) {
  if (agreed(move)) return "As the expert would";
  return costly(move) ? `Expert: ${moveLabel(advised(move))}` : "As good as the expert's";
}

// A review is costly and never changes, so going to the replay and back asks for it only once.
const fetched = new Map();

/** Each move, and for a card its `trick`: its number, its four cards and its winner. */
export async function reviewedMoves({ id, scoresheet }, hand, options) {
  const key = `${session.player?.id} ${id} ${hand}`;
  if (fetched.has(key)) return fetched.get(key);
  const [after, next] = [scoresheet[hand - 1].dealt_seq, scoresheet[hand]?.dealt_seq];
  const query = { after, limit: next ? next - after : HAND_EVENTS };
  const [{ moves }, { results }] = await Promise.all([
    api.get(`/games/${id}/hands/${hand}/review`, options),
    api.get(`/games/${id}/events`, { ...options, query }),
  ]);
  const [plays, winners] = ["card_played", "trick_won"].map((type) => results.filter((each) => each.type === type));
  const trickOf = ({ seq }) => {
    const at = Math.floor(plays.findIndex((play) => play.seq === seq) / SEATS.length);
    const own = plays.slice(at * SEATS.length, (at + 1) * SEATS.length).map(({ data }) => data);
    return at < 0 ? null : { number: at + 1, hand_number: hand, cards: own, winner: winners[at]?.data.seat };
  };
  fetched.set(key, moves.map((move) => ({ ...move, trick: trickOf(move) })));
  return fetched.get(key);
}

export function reviewOf(moves, view, onMove) {
  if (!moves.length) return note("You made no moves of your own in this hand.");
  const mistakes = moves.filter(costly).sort((one, other) => other.points_lost - one.points_lost);
  const lost = Math.round(mistakes.reduce((sum, move) => sum + move.points_lost, 0));
  const summary = mistakes.length
    ? `${mistakes.length} of your ${count(moves.length, "move")} mattered, and cost about ${count(lost, "point")}.`
    : `Well played: none of your ${count(moves.length, "move")} cost you anything to speak of.`;
  const link = (move) => {
    const words = move.trick ? `Trick ${move.trick.number}: ${moveLabel(move)}` : moveLabel(move);
    return button(words, () => onMove(move.seq), { class: "link", title: "Show in the replay" });
  };
  const brief = (move) => [link(move), h("span", { class: "grow" }, verdict(move)), cost(move)];
  const whole = (move) =>
    h(
      "li",
      null,
      brief(move),
      trickOf(move, view),
      h("small", null, explained(why(move).reason)),
      bars(move, nearSeat(view)),
      from("costly move", view, move),
    );
  const row = (move) => h("li", null, brief(move), costly(move) && from("costly move", view, move));
  const list = (name, rows) => h("ol", { class: "rows review", "aria-label": name }, rows);
  return [
    h("p", { class: "verdict" }, summary),
    mistakes.length > 0 && list("Moves that mattered", mistakes.slice(0, MOST_SHOWN).map(whole)),
    h("details", null, h("summary", null, "All your moves"), list("Your moves", moves.map(row))),
  ];
}

function trickOf({ trick }, view) {
  const nameOf = (seat) => (seat === nearSeat(view) ? "You" : playedBy(view, seat, trick.hand_number));
  const named = { class: "last-trick", role: "group", "aria-label": `Trick ${trick?.number}` };
  return trick && h("div", named, pastTrick(trick, view.trumps, nameOf));
}

/** Goes beside the replay. `draw(moves, seq)` comments on the position at `seq`. */
export function createComment(view, onMove) {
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
            note(explained(why(move).reason)),
            bars(move, nearSeat(view)),
            costly(move) && from("costly move", view, move),
          ]
        : note("Step to one of your own moves to see what the expert makes of it."),
    );
  }
  return { element, draw };
}
