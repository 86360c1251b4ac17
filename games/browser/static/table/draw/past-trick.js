// A finished trick, laid out in a row in the order that it was played.

import { cardFace } from "./cards.js";
import { h } from "./dom.js";
import { capital, nameAmong, peopleAt } from "./words.js";

/** `nameOf(seat)` says who played each card. */
export function pastTrick({ cards, winner }, trumps, nameOf) {
  return cards.map(({ seat, card }) => {
    const won = seat === winner;
    const caption = h("small", null, h("bdi", { class: "clipped" }, nameOf(seat)), won && h("b", null, " won"));
    return h("div", { class: won ? "stack won" : "stack" }, cardFace(card, trumps), caption);
  });
}

/** Who had a seat when that hand was dealt, which is not somebody who has dropped in since. */
export function playedBy(view, seat, hand) {
  const dealt = view.scoresheet[hand - 1]?.dealt_seq ?? Infinity;
  const sitter = view.sitters.findLast((each) => each.seat === seat && each.from_seq < dealt);
  const leftBefore = sitter?.left && sitter.until_seq < dealt;
  if (!sitter || leftBefore) return `${capital(seat)} bot`;
  return seat === view.you?.seat && !sitter.left ? "You" : nameAmong(sitter.player, peopleAt(view));
}
