// The player's place in a game. A view's `you` is null for one who has left or not yet sat down.

import { SEATS } from "../draw/words.js";
import { session } from "./session.js";

export const isMe = (player) => Boolean(player) && player.id === session.player?.id;
export const reservedSeat = ({ seats }) => SEATS.find((seat) => isMe(seats[seat].reserved_for));

/**
 * `view` with `facing`, the seat to draw at the bottom, and `sat`, whether the player has held it.
 * The game's `events` also find a seat that has since gone to somebody else.
 */
export function withOwnSeat(view, events = []) {
  const taken = ({ type, data }) => type === "seat_taken" && data.player === session.player?.id;
  const held =
    SEATS.find((seat) => isMe(view.seats[seat].player)) ?? events.findLast(taken)?.data.seat;
  return { ...view, facing: held ?? reservedSeat(view), sat: Boolean(held) };
}
