// What a game means for the player's rating: before the first bid, along the way and at the end.

import { count } from "../draw/words.js";

const UNRATED = {
  met_too_often: "Unrated: two opponents here have already played three rated games today.",
  rematch: "Unrated: a rematch is never rated.",
};
const FORFEITS = {
  left: "You left",
  missed_moves: "A bot made too many of your moves",
  idle: "You were the first to go away",
  timed_out: "Your time ran out before the first card",
};

/** Why a player who might expect a rated game has not got one, or undefined. */
export const whyUnrated = (view) => UNRATED[view.unrated_reason];

export const isCovered = (view) => view.rating_basis?.[view.you?.seat] === "covered";

/** Why the seat is not simply rated by who wins, or "". */
function basisOf({ rating_basis: bases, forfeits, status }, seat) {
  switch (bases?.[seat]) {
    case "forfeit": {
      const { reason } = forfeits.find((each) => each.seat === seat);
      return `${FORFEITS[reason] ?? "You forfeited"}, so this game is rated as your loss.`;
    }
    case "pair":
      return "The partner whom you queued with forfeited, so this game is rated as your loss.";
    case "covered":
      return status === "active"
        ? "Your partner forfeited. You can still win, and lose no rating if you lose or leave."
        : "Your partner forfeited, so you lose no rating.";
    case "never_came":
      return "You never came, so you lose no rating.";
    default:
      return "";
  }
}

/** For the player at a game in play. */
export function ratingWarning(view) {
  const { seat, moves_to_forfeit: moves } = view.you;
  const near = moves && (view.seats[seat].away || moves <= 3) && !isCovered(view);
  if (near) return `Miss ${count(moves, "more move")}, and you forfeit this rated game.`;
  return basisOf(view, seat);
}

/** For one who sat at `seat`, on leaving or once the game is over. */
export function ratingOutcome(view, seat) {
  if (!view.rated) return "";
  if (view.void) return "It no longer counts in anyone's rating.";
  const change = view.rating_changes?.[seat];
  let figure = "Your rating is unchanged.";
  if (change) figure = `Your rating ${change > 0 ? "rose" : "fell"} by ${Math.abs(change)}.`;
  if (view.status === "active") figure = "Its page will show by how much once it is over.";
  return `${basisOf(view, seat)} ${figure}`.trim();
}
