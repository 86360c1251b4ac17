// Why a dimmed card or bid cannot be chosen. The server has already said that it cannot.

import { SEATS, SUITS, bidName, capital, cardName, count, seatName, suitOf } from "../draw/words.js";

/** `choice` has a `card` or a `bid`. Gives a sentence, or null if it can be chosen. */
export function whyNot(view, { card, bid }) {
  const { you, turn, phase } = view;
  if (!turn) return "Wait for this trick to be cleared.";
  if (card && phase === "bidding") return "No card is played until all four have bid.";
  if (turn.seat !== you.seat) return `It is ${seatName(view, turn.seat)}'s turn, so wait for yours.`;
  if (card) return you.pass_count || you.legal_cards.includes(card) ? null : whyNotThatCard(view, card);
  const allowed = bid.blind ? you.can_bid_blind : you.legal_bids.includes(bid.tricks);
  return allowed ? null : whyNotThatBid(view);
}

function whyNotThatCard({ trick, trumps, you }, card) {
  const promoted = trumps.includes(card) && card[1] !== "S";
  const aside = promoted ? ` The ${cardName(card)} is a spade in this game.` : "";
  if (!trick.length) return `Spades cannot be led until one has been played on another suit.${aside}`;
  const suit = suitOf(trick[0].card, trumps);
  const name = SUITS[suit];
  if (you.cards.some((each) => suitOf(each, trumps) === suit)) {
    return `${capital(name)} were led, so play a ${name.slice(0, -1)}.${aside}`;
  }
  return `You have no ${name}, and at this table you must then play a spade.`;
}

function whyNotThatBid({ rules, seats, trumps, you }) {
  const partner = seats[SEATS[(SEATS.indexOf(you.seat) + 2) % SEATS.length]].bid;
  const spades = `You hold ${count(you.cards?.filter((card) => trumps.includes(card)).length, "spade")}`;
  const least = you.legal_bids.find(Boolean);
  if (rules.bidding === "mirror") return `${spades}, and in Mirror you bid just that many.`;
  if (rules.bidding === "whiz") return `${spades}, and in Whiz you bid just that many, or Nil.`;
  if (rules.bidding === "suicide") {
    if (!partner) return `In Suicide you bid Nil, or at least ${least}.`;
    if (partner.tricks) return "Your partner did not bid Nil, so in Suicide you must.";
    return `Your partner bid Nil, so in Suicide you bid at least ${least}.`;
  }
  const team = `Your team must bid at least ${rules.min_contract}`;
  return `${team}, and your partner bid ${bidName(partner)}. So bid ${least} or more.`;
}
