"""The `expert` level: try each sensible move on many guessed deals, and keep the best."""

from collections.abc import Sequence
from itertools import permutations
from random import Random

import numpy as np

from games.bots.casual import bid_by_rule, card_by_rule
from games.bots.encoding import Position
from games.bots.kernel import compiled
from games.bots.kernel.bidding import TRUMP_HONOURS, TWO_TOP_TRUMPS, estimate, room_to_bid
from games.bots.kernel.bits import SUITS, highest, lowest
from games.bots.kernel.board import BLIND_NIL, LOOK, NIL, MoveCode
from games.bots.kernel.passing import choose_pass
from games.bots.kernel.reading import bid_nil, equals
from games.bots.kernel.search import Figures, Plan
from games.bots.manners import may_bid_blind, may_bid_nil, sensible_cards
from games.engine.cards import Card
from games.engine.view import SeatView

#: The budget of one decision. It is a count, not a time, so a seed reproduces a game.
STEPS = 160_000
#: How far from the count of the hand a bid is still tried. The score can call for a stretch.
BID_RANGE = 3


class Expert:
    def bids_blind(self, view: SeatView, rng: Random) -> bool:
        if not may_bid_blind(view):
            return False
        return self._best(Position(view), [LOOK, BLIND_NIL], rng) == BLIND_NIL

    def bid(self, view: SeatView, rng: Random) -> int:
        position = Position(view)
        return self._best(position, _bids_to_try(position), rng)

    def pass_cards(self, view: SeatView, rng: Random) -> tuple[Card, ...]:
        position = Position(view)
        return position.names(self._best(position, _passes_to_try(position), rng))

    def play(self, view: SeatView, rng: Random) -> Card:
        position = Position(view)
        return position.name(self._best(position, _cards_to_try(position), rng))

    def points_lost(self, position: Position, best: MoveCode, move: MoveCode, rng: Random) -> float:
        """How far `move` falls short of `best` in expected points, or 0 if it does not."""
        _, points = _search(position, [best, move], Plan(STEPS, in_points=True), rng)
        return max(0.0, float(points[0] - points[1]))

    def _best(self, position: Position, moves: Sequence[MoveCode], rng: Random) -> MoveCode:
        if len(moves) == 1:
            return moves[0]
        best, _ = _search(position, moves, Plan(STEPS, in_points=False), rng)
        return moves[best]


def _search(
    position: Position, moves: Sequence[MoveCode], plan: Plan, rng: Random
) -> tuple[int, Figures]:
    return compiled.search(
        position.opening,
        np.array(position.history, np.int64),
        position.hand,
        np.array(moves, np.int64),
        plan,
        np.random.default_rng(rng.getrandbits(64)),
    )


def _bids_to_try(position: Position) -> list[MoveCode]:
    """The rule's bid first."""
    board, hand = position.board, position.hand
    counted = round(estimate(board, hand))
    numbers = [bid for bid in position.view.legal_bids if bid != NIL]
    if numbers and numbers[0] > 1:
        counted = max(counted, numbers[0])  # the rules may force a bid above the count
    near = [bid for bid in numbers if abs(bid - counted) <= BID_RANGE or len(numbers) == 1]
    bids = [bid for bid in near if bid <= room_to_bid(board)]
    if may_bid_nil(position.view):
        bids.append(NIL)
    return list(dict.fromkeys([bid_by_rule(position), *bids]))


def _passes_to_try(position: Position) -> list[MoveCode]:
    """The rule's pass first, and then each that takes one of its cards from another suit.

    A nil passes from the top of a suit, and its partner from the bottom.
    """
    board, hand = position.board, position.hand
    by_rule, nil = choose_pass(board, hand), bid_nil(board, board.seat)
    first, last = (highest, lowest) if nil else (lowest, highest)
    passes = [by_rule]
    for fewer, more in permutations(SUITS, 2):
        kept, given = last(by_rule & fewer), first(hand & ~by_rule & more)
        blunder = kept & TWO_TOP_TRUMPS if nil else given & TRUMP_HONOURS
        if kept and given and not blunder:
            passes.append(by_rule ^ kept | given)
    return passes


def _cards_to_try(position: Position) -> list[MoveCode]:
    """One from each run of equal cards, the rule's card first."""
    board, hand = position.board, position.hand
    cards, untried = [card_by_rule(position)], sensible_cards(board, hand)
    while untried := untried & ~equals(board, hand, cards[-1]):
        cards.append(lowest(untried))
    return cards
