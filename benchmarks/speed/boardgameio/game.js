// Plain Spades: bid, follow suit, spades are trumps. It has no nils, bags or clock, and no end.
const { INVALID_MOVE } = require("boardgame.io/core");

const SEATS = [0, 1, 2, 3];
const DECK = [..."CDHS"].flatMap((suit) => [..."23456789TJQKA"].map((rank) => rank + suit));
const suitOf = (card) => card[1];
const isBidding = (G) => G.bids.includes(null);

function deal(handNumber, random) {
  const deck = random.Shuffle(DECK);
  return {
    handNumber,
    hands: SEATS.map((seat) => deck.slice(13 * seat, 13 * seat + 13)),
    bids: SEATS.map(() => null),
    tricksWon: SEATS.map(() => 0),
    trick: [],
    spadesBroken: false,
    toMove: (handNumber - 1) % 4,
  };
}

function legalCards(G, seat) {
  const allowed = G.trick.length
    ? (card) => suitOf(card) === suitOf(G.trick[0].card)
    : (card) => G.spadesBroken || suitOf(card) !== "S";
  const cards = G.hands[seat].filter(allowed);
  return cards.length ? cards : G.hands[seat];
}

function winner(trick) {
  // The deck is in order of rank within a suit, with spades last.
  const contends = ({ card }) => [suitOf(trick[0].card), "S"].includes(suitOf(card));
  const higher = (a, b) => (DECK.indexOf(b.card) > DECK.indexOf(a.card) ? b : a);
  return trick.filter(contends).reduce(higher).seat;
}

function score(G) {
  for (const team of [0, 1]) {
    const contract = G.bids[team] + G.bids[team + 2];
    const over = G.tricksWon[team] + G.tricksWon[team + 2] - contract;
    G.scores[team] += over >= 0 ? 10 * contract + over : -10 * contract;
  }
}

function bid({ G }, tricks) {
  if (!isBidding(G) || !Number.isInteger(tricks) || tricks < 0 || tricks > 13) return INVALID_MOVE;
  G.bids[G.toMove] = tricks;
  G.toMove = (G.toMove + 1) % 4;
}

function play({ G, random }, card) {
  const seat = G.toMove;
  if (isBidding(G) || !legalCards(G, seat).includes(card)) return INVALID_MOVE;
  G.hands[seat] = G.hands[seat].filter((held) => held !== card);
  G.trick.push({ seat, card });
  G.spadesBroken ||= suitOf(card) === "S";
  G.toMove = (seat + 1) % 4;
  if (G.trick.length < 4) return;
  G.toMove = winner(G.trick);
  G.tricksWon[G.toMove] += 1;
  G.trick = [];
  if (G.hands[seat].length) return;
  score(G);
  Object.assign(G, deal(G.handNumber + 1, random));
}

const Spades = {
  name: "spades",
  disableUndo: true,
  setup: ({ random }) => ({ scores: [0, 0], ...deal(1, random) }),
  playerView: ({ G, playerID }) => ({
    ...G,
    hands: G.hands.map((cards, seat) => (String(seat) === playerID ? cards : cards.length)),
  }),
  turn: { minMoves: 1, maxMoves: 1, order: { first: () => 0, next: ({ G }) => G.toMove } },
  moves: { bid: { move: bid, client: false }, play: { move: play, client: false } },
};

module.exports = { SEATS, Spades, isBidding, legalCards };
