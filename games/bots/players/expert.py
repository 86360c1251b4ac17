"""The `expert` level: try each sensible move on many guessed deals, and keep the best."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from random import Random

import numpy as np

from games.bots.encoding import Choice, Position, setup_of
from games.bots.kernel import compiled
from games.bots.kernel.bidding import TRUMP_HONOURS, TWO_TOP_TRUMPS, estimate, room_to_bid
from games.bots.kernel.bits import SUITS, count, highest, lowest
from games.bots.kernel.learned import Figures
from games.bots.kernel.network import load_weights
from games.bots.kernel.outcome import POINTS_WEIGHT, WIN, worth_of_a_point
from games.bots.kernel.passing import choose_pass
from games.bots.kernel.reading import bid_nil, equals, on_nil, tricks_left
from games.bots.kernel.scene import BLIND_NIL, LOOK, NIL, MoveCode, Scene, bidding
from games.bots.kernel.search import (
    BAGS,
    CONTRACT_MADE,
    NIL_MADE,
    POINTS,
    THEIR_BAGS,
    THEY_ARE_SET,
    WON,
    Plan,
)
from games.bots.players.casual import bid_by_rule, card_by_rule
from games.bots.players.manners import (
    LOW_LEAD_HANDICAP,
    is_low_lead_into_nil,
    may_bid_blind,
    may_bid_nil,
    sensible_cards,
)
from games.engine.cards import Card
from games.engine.rules import TRICKS_PER_HAND, Bid
from games.engine.seats import SEATS, Seat
from games.engine.view import SeatView

#: The budget of one decision. It is a count, not a time, so a seed reproduces a game.
STEPS = 110_000
#: For the first tricks of a hand without a nil, where a search adds little to the policy.
OPENING_STEPS, OPENING_TRICKS = 40_000, 3
#: At the deal, the policy's opinion counts as much as this many guessed deals. It counts for less
#: as the cards go, since each guess then says more.
TRUST = 330
#: For a bid once one good hand could end the game, where the policy knows the score too roughly.
ENDING_STEPS, ENDING_TRUST, ONE_GOOD_HAND = 190_000, 50, 130
#: The points that a Nil must gain on a plain bid, since partners dislike one that barely pays.
NIL_HANDICAP = 19.0
#: On how many deals `weigh` tries each move.
DEALS_TO_WEIGH = 768
#: How far from the count of the hand a bid is still tried. The score can call for a stretch.
BID_RANGE = 3


@dataclass(frozen=True)
class Option:
    """A move, and how the hand went after it on the guessed deals."""

    move: Choice | None  # None for looking at face-down cards, and then bidding
    points: float  # what the hand adds to the team's lead, each bag charged its share of a penalty
    contract: float  # the chance that the team makes its contract
    nils: Mapping[Seat, float | None]  # the chance of each seat's nil, or None if it has bid none
    win: float  # the chance of winning the game
    worth: float  # ranks the options: `points` alone, or else it rises with `win` and `points`
    set_them: float  # the chance that the opponents miss their contract
    bags: float  # the team's bags in this hand
    their_bags: float


@dataclass(frozen=True)
class Expert:
    #: Play each hand for the points that it gains on the opponents, and not to win the game.
    for_points: bool = False

    def bids_blind(self, view: SeatView, rng: Random) -> bool:
        return may_bid_blind(view) and self._best(Position(view), rng) == BLIND_NIL

    def bid(self, view: SeatView, rng: Random) -> int:
        return self._best(Position(view), rng)

    def pass_cards(self, view: SeatView, rng: Random) -> tuple[Card, ...]:
        position = Position(view)
        return position.names(self._best(position, rng))

    def play(self, view: SeatView, rng: Random) -> Card:
        position = Position(view)
        return position.name(self._best(position, rng))

    def weigh(self, position: Position, rng: Random, also: Choice | None = None) -> list[Option]:
        """The move that the expert makes with `rng`, then the others and `also` by falling `worth`.

        All are measured on the same deals. A later move may measure a little better than the
        first, since a small lead does not overrule the expert's first thought. `also` changes no
        other move's figures, and has those of a card that it equals.
        """
        seen, seed = self._as_seen(position), rng.getrandbits(64)
        moves = _moves_to_try(seen)
        best, _ = _search(seen, moves, seed)
        rows = {move: row for row, move in enumerate(moves)}
        if also is not None and (code := position.code(also)) not in rows:
            same = equals(position.scene, position.hand, code) if isinstance(also, Card) else 0
            rows[code] = next((rows[move] for move in moves if move & same), len(moves))
            if rows[code] == len(moves):
                moves.append(code)
        _, figures = _search(seen, moves, seed, DEALS_TO_WEIGH)
        options = [self._option(position, move, figures[row]) for move, row in rows.items()]
        return [options.pop(best), *sorted(options, key=lambda option: -option.worth)]

    def _as_seen(self, position: Position) -> Position:
        return Position(position.view, endless=True) if self.for_points else position

    def _best(self, position: Position, rng: Random) -> MoveCode:
        seen = self._as_seen(position)
        moves = _moves_to_try(seen)
        if len(moves) == 1:
            return moves[0]
        best, _ = _search(seen, moves, rng.getrandbits(64))
        return moves[best]

    def _option(self, position: Position, code: MoveCode, figures: Figures) -> Option:
        move, view = position.choice(code), position.view
        bids = {**view.bids, view.seat: move} if isinstance(move, Bid) else view.bids
        nils = {
            seat: float(chance) if seat in bids and bids[seat].nil else None
            for seat, chance in zip(SEATS, figures[NIL_MADE:], strict=True)
        }
        points, win = float(figures[POINTS]), float(figures[WON])
        worth = points if self.for_points else WIN * win + POINTS_WEIGHT * points
        side_figures = (float(figures[column]) for column in (THEY_ARE_SET, BAGS, THEIR_BAGS))
        return Option(move, points, float(figures[CONTRACT_MADE]), nils, win, worth, *side_figures)


def _search(
    position: Position, moves: Sequence[MoveCode], seed: int, deals: int = 0
) -> tuple[int, Figures]:
    last_opening, last_moves = position.last_hand()
    return compiled.search(
        load_weights(),
        position.opening,
        np.array(position.history, np.int64),
        (last_opening, np.array(last_moves, np.int64)),
        position.hand,
        np.array(moves, np.int64),
        np.array([_handicap(position, move) for move in moves]),
        Plan(*_budget(position.scene), deals, setup_of(position.view)),
        np.random.default_rng(seed),
    )


def _budget(scene: Scene) -> tuple[int, int]:
    """The steps, and the trust in the policy."""
    setup = scene.setup
    to_go = min(setup.target - max(setup.scores), min(setup.scores) - setup.losing_score)
    if bidding(scene) and (to_go <= ONE_GOOD_HAND or setup.hands_left <= 0):
        return ENDING_STEPS, ENDING_TRUST
    trust = round(TRUST * (count(scene.out) / count(setup.deck)) ** 2)
    # A seat that has yet to bid counts as on nil.
    nil = any(on_nil(scene, seat) for seat in range(len(SEATS)))
    opening = tricks_left(scene) > TRICKS_PER_HAND - OPENING_TRICKS and not nil
    return OPENING_STEPS if opening else STEPS, trust


def _handicap(position: Position, move: MoveCode) -> float:
    view = position.view
    if view.phase == "playing":
        return LOW_LEAD_HANDICAP * is_low_lead_into_nil(position.scene, position.hand, move)
    if move not in (NIL, BLIND_NIL) or view.rules.bidding != "free" or position.endless:
        return 0.0
    # Fewer points when the game hangs on them, so that caution never costs much chance of winning.
    return NIL_HANDICAP / max(1.0, worth_of_a_point(position.scene.setup))


def _moves_to_try(position: Position) -> list[MoveCode]:
    view = position.view
    if view.phase == "playing":
        return _cards_to_try(position)
    if view.phase == "passing":
        return _passes_to_try(position)
    if view.cards is None:
        return [LOOK, BLIND_NIL] if may_bid_blind(view) else [LOOK]
    return _bids_to_try(position)


def _bids_to_try(position: Position) -> list[MoveCode]:
    """The rule's bid first."""
    scene, hand = position.scene, position.hand
    counted = round(estimate(scene, hand))
    numbers = [bid for bid in position.view.legal_bids if bid != NIL]
    if numbers and numbers[0] > 1:
        counted = max(counted, numbers[0])  # the rules may force a bid above the count
    near = [bid for bid in numbers if abs(bid - counted) <= BID_RANGE or len(numbers) == 1]
    bids = [bid for bid in near if bid <= room_to_bid(scene)]
    if may_bid_nil(position.view):
        bids.append(NIL)
    return list(dict.fromkeys([bid_by_rule(position), *bids]))


def _passes_to_try(position: Position) -> list[MoveCode]:
    """The rule's pass first, and then each that takes one of its cards from another suit.

    A nil passes from the top of a suit, and its partner from the bottom.
    """
    scene, hand = position.scene, position.hand
    by_rule, nil = choose_pass(scene, hand), bid_nil(scene, scene.seat)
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
    scene, hand = position.scene, position.hand
    cards, untried = [card_by_rule(position)], sensible_cards(position)
    while untried := untried & ~equals(scene, hand, cards[-1]):
        cards.append(lowest(untried))
    return cards
