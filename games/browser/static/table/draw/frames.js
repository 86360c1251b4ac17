// The moments between two views.
//
// No view ever holds a finished trick: the command that plays the fourth card also clears the
// table, and may deal the next hand. To show that moment, events are copied onto the view before.

import { teamOf } from "./words.js";

/** `view` with one more event drawn on it, and nobody to move. `taker` marks a finished trick. */
export function withEvent(view, { type, data }) {
  if (!["bid_made", "card_played", "trick_won"].includes(type)) return view;
  const next = { ...structuredClone(view), turn: null };
  const seat = next.seats[data.seat];
  const team = next.teams[teamOf(data.seat)];
  if (next.you) Object.assign(next.you, { legal_bids: [], legal_cards: [], pass_count: 0, can_claim: false });
  if (view.taker) Object.assign(next, { trick: [], taker: null });

  if (type === "bid_made") {
    seat.bid = { tricks: data.tricks, blind: data.blind };
    team.contract += data.tricks;
  } else if (type === "card_played") {
    const others = (cards) => cards.filter((card) => card !== data.card);
    next.phase = "playing";
    next.trick.push({ seat: data.seat, card: data.card });
    seat.card_count -= 1;
    if (next.you?.cards) next.you.cards = others(next.you.cards);
    if (next.hands) next.hands[data.seat] = others(next.hands[data.seat]);
  } else {
    next.taker = data.seat;
    seat.tricks_won += 1;
    if (seat.bid.tricks || view.rules.nil_tricks_help) team.contract_tricks += 1;
  }
  return next;
}
