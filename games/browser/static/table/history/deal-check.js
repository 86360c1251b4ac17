// Dealing a scored hand again from its seed. The point is to take nothing on the server's word,
// so this is the one module that knows the shuffle. The deck is the cards that were played.

import { SEATS, TEAMS } from "../draw/words.js";
import { sha256 } from "./sha256.js";

const PACK = [..."23456789TJQKA"].flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));

/** What `events` say of one hand's deal, and whether each part of it holds. */
export async function checkDeal(events, handNumber, trumps) {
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
  const plays = between(dealt, scored, "card_played");
  const deck = [...new Set(plays.map((play) => play.card))];
  const hands = await deal(deck, { seed, cut, dealer });

  const passes = between(dealt, scored, "cards_passed");
  const held = afterPasses(hands, passes);
  // Where a pass is hidden, only the two partners' cards together can be compared.
  const hidden = (seats) => passes.some((pass) => !pass.cards && seats.includes(pass.seat));
  const groups = Object.values(TEAMS).flatMap((seats) =>
    hidden(seats) ? [seats] : seats.map((seat) => [seat]),
  );
  const heldBy = (seats) => seats.flatMap((seat) => held[seat]);
  const playedBy = (seats) =>
    plays.filter(({ seat }) => seats.includes(seat)).map(({ card }) => card);
  const seen = between(dealt, scored, "hand_seen").filter((each) => each.cards);
  const same = (one, other) => `${one.toSorted()}` === `${other.toSorted()}`;
  const added = deck.filter((card) => !PACK.includes(card)).sort();
  const removed = PACK.filter((card) => !deck.includes(card));
  return {
    seed,
    commitment,
    cut,
    added,
    removed,
    pooled: hidden(SEATS),
    seedHolds: (await sha256(seed)) === commitment,
    cutHolds: cut === cuts.join(","),
    cardsHold:
      deck.length === PACK.length &&
      added.every((card) => trumps.includes(card)) &&
      trumps.every((card) => deck.includes(card)) &&
      groups.every((seats) => same(heldBy(seats), playedBy(seats))) &&
      seen.every(({ seat, cards }) => same(hands[seat], cards)),
  };
}

function afterPasses(hands, passes) {
  const held = { ...hands };
  for (const { seat, to, cards } of passes.filter((pass) => pass.cards)) {
    held[seat] = held[seat].filter((card) => !cards.includes(card));
    held[to] = [...held[to], ...cards];
  }
  return held;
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
