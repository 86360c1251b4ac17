"""A seat's view in the kernel's terms, and the kernel's moves in the engine's."""

from collections.abc import Iterable
from functools import cache, reduce

from games.bots.kernel.bits import SIDE_SUITS, TRUMPS, Cards, highest
from games.bots.kernel.board import BLIND_NIL, Board, MoveCode, Setup, after_move, new_board
from games.engine.cards import SPADES, SUITS, Card, Deck
from games.engine.rules import Bid
from games.engine.seats import SEATS, clockwise_from, left_of
from games.engine.view import SeatView


@cache
def bits_of(deck: Deck) -> dict[Card, Cards]:
    side_suits = zip(SUITS.replace(SPADES, ""), SIDE_SUITS, strict=True)
    return {
        card: highest(bits) >> place
        for suit, bits in ((SPADES, TRUMPS), *side_suits)
        for place, card in enumerate(deck.of_suit(deck.cards, suit))
    }


@cache
def names_of(deck: Deck) -> dict[Cards, Card]:
    return {bit: card for card, bit in bits_of(deck).items()}


def encode_bid(bid: Bid) -> MoveCode:
    return BLIND_NIL if bid.blind else bid.tricks


class Position:
    """What the seat on turn knows: the hand's moves so far, where they lead, and its own cards."""

    def __init__(self, view: SeatView) -> None:
        self.view = view
        self._bits = bits = bits_of(view.rules.deck)
        first = left_of(view.dealer)
        setup = Setup(
            deck=sum(bits.values()),
            target=view.rules.target_score,
            nil_points=view.rules.nil_points,
            bag_limit=view.rules.bag_limit,
            bag_penalty=view.rules.bag_penalty,
            scores=(view.scores["north_south"], view.scores["east_west"]),
            bags=(view.bags["north_south"], view.bags["east_west"]),
        )
        bidders = clockwise_from(first)[: len(view.bids)]
        self.opening = new_board(setup, SEATS.index(first))
        self.history = [encode_bid(view.bids[seat]) for seat in bidders]
        self.history += [bits[play.card] for play in view.played + view.trick]
        self.board: Board = reduce(after_move, self.history, self.opening)
        self.hand = self.encode(view.cards or ())

    def encode(self, cards: Iterable[Card]) -> Cards:
        return sum(self._bits[card] for card in cards)

    def name(self, card: Cards) -> Card:
        return names_of(self.view.rules.deck)[card]
