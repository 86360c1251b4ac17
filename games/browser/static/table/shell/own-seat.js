// The player's place in a game. A view's `you` is null for one who has left or not yet sat down.

import { SEATS } from "../draw/words.js";
import { session } from "./session.js";

export const isMe = (player) => Boolean(player) && player.id === session.player?.id;
export const reservedSeat = ({ seats }) => SEATS.find((seat) => isMe(seats[seat].reserved_for));

/** `view` with `facing`, the seat to draw at the bottom, and `sat`, whether the player has held it. */
export function withOwnSeat(view) {
  const held = view.sitters.find(({ player }) => isMe(player))?.seat;
  return { ...view, facing: held ?? reservedSeat(view), sat: Boolean(held) };
}
