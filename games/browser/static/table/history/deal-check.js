// Dealing a scored hand again from its seed. The point is to take nothing on the server's word,
// so this is the one module that knows the deck and the shuffle.

import { SEATS } from "../draw/words.js";
import { sha256 } from "./sha256.js";

/** What `events` say of one hand's deal, and whether each part of it holds. */
export async function checkDeal(events, handNumber) {
  const place = (type, hand) =>
    events.findIndex((event) => event.type === type && event.data.hand_number === hand);
  const [dealt, scored] = [place("hand_dealt", handNumber), place("hand_scored", handNumber)];
  const promised = handNumber === 1 ? 0 : place("hand_dealt", handNumber - 1);
  const between = (from, to, type) =>
    events
      .slice(from, to)
      .filter((event) => event.type === type)
      .map((event) => event.data);

  const commitment = events[promised].data.next_commitment ?? events[promised].data.commitment;
  const { dealer, cut } = events[dealt].data;
  const { seed } = events[scored].data;
  const cuts = between(promised, dealt, "deck_cut").map((each) => each.text);
  const hands = await deal(deckFor(events[0].data.rules), { seed, cut, dealer });

  const plays = between(dealt, scored, "card_played");
  const playedBy = (seat) => plays.filter((play) => play.seat === seat).map((play) => play.card);
  const seen = between(dealt, scored, "hand_seen").filter((each) => each.cards);
  const same = (one, other) => `${[...one].sort()}` === `${[...other].sort()}`;
  return {
    seed,
    commitment,
    cut,
    seedHolds: (await sha256(seed)) === commitment,
    cutHolds: cut === cuts.join(","),
    cardsHold:
      SEATS.every((seat) => same(hands[seat], playedBy(seat))) &&
      seen.every(({ seat, cards }) => same(hands[seat], cards)),
  };
}

function deckFor({ jokers }) {
  const cards = [..."23456789TJQKA"].flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));
  return jokers ? ["BJ", "LJ", ...cards.filter((card) => !["2C", "2D"].includes(card))] : cards;
}

async function deal(deck, { seed, cut, dealer }) {
  const keyed = await Promise.all(
    deck.map(async (card) => ({ card, key: await sha256(`${seed}:${cut}:${card}`) })),
  );
  keyed.sort((one, other) => (one.key < other.key ? -1 : 1));
  const hands = Object.fromEntries(SEATS.map((seat) => [seat, []]));
  const first = SEATS.indexOf(dealer) + 1;
  keyed.forEach(({ card }, index) => hands[SEATS[(first + index) % SEATS.length]].push(card));
  return hands;
}
