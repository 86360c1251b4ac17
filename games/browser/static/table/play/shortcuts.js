// Claiming the rest of a hand, and conceding a game.

import { button } from "../draw/dom.js";
import { SEATS, cardNames, count, listOf, seatName, teamOf } from "../draw/words.js";

/** It lies on the felt while the claim is certain. The cards can still be played one by one. */
export function createClaim(onClaim) {
  const element = button("Claim the rest", onClaim, { class: "primary claim" });
  element.title = "You are sure to take every trick that is left";
  return { element, draw: (view, { sent }) => (element.hidden = !view.you?.can_claim || Boolean(sent)) };
}

/** What to say of a claim among these events, or null. */
export function claimIn(events, view) {
  const seat = events.find(({ type }) => type === "claimed")?.data.seat;
  if (!seat) return null;
  const cards = events.filter(({ data }) => data.by === "claim" && data.seat === seat).map(({ data }) => data.card);
  const tricks = `claimed the last ${count(cards.length, "trick")}`;
  if (seat === view.you?.seat) return `You ${tricks}.`;
  return `${seatName(view, seat)} ${tricks}, holding ${cardNames(cards)}.`;
}

/** The events that are worth reading out: a claim's own cards and tricks are not. */
export function withoutPlayout(events) {
  const [from, to] = ["claimed", "hand_scored"].map((type) => events.findLastIndex((each) => each.type === type));
  return from < 0 ? events : events.filter((_, place) => place < from || place >= to);
}

const partnerOf = ({ you, seats }) => {
  const seat = SEATS.find((each) => each !== you.seat && teamOf(each) === teamOf(you.seat));
  return seats[seat].player && !seats[seat].left ? { seat, ...seats[seat] } : null;
};

/** Who has offered the game, as the player should hear it. */
export function concessionNews(view) {
  const offering = SEATS.filter((seat) => view.seats[seat].conceding);
  const partner = view.you && partnerOf(view);
  if (offering.includes(view.you?.seat)) return "You have offered to concede. It needs your partner too, before the next deal.";
  if (partner?.conceding) return `${seatName(view, partner.seat)} offers to concede. To agree, press Concede.`;
  return offering.length ? `${listOf(offering.map((seat) => seatName(view, seat)))} offered to concede.` : null;
}

export function concedingQuestion(view) {
  const partner = partnerOf(view);
  const loss = view.rated ? "It is rated as a loss." : "The other team wins.";
  if (!partner || partner.conceding) return `Concede the game? ${loss}`;
  return `Offer to concede? If ${seatName(view, partner.seat)} does too before the next deal, the game ends. ${loss}`;
}
