// A deal as text, for a link or a lesson: four hands from South on, with dots between the cards.

import { SEATS } from "../draw/words.js";

export const dealText = (hands) => SEATS.map((seat) => hands[seat].join(".")).join("-");

export function dealFrom(text) {
  const hands = text.split("-").map((hand) => hand.split(".").filter(Boolean));
  return Object.fromEntries(SEATS.map((seat, place) => [seat, hands[place] ?? []]));
}
