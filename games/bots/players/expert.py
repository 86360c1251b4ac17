"""The `expert` and `master` levels: try each sensible move on many guessed deals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

import numpy as np

from games.bots.encoding import Choice, Position
from games.bots.kernel import compiled
from games.bots.kernel.learned import Figures
from games.bots.kernel.network import GUESSING_FILE, load_weights
from games.bots.kernel.outcome import POINTS_WEIGHT, WIN, worth_of_a_point
from games.bots.kernel.reading import equals
from games.bots.kernel.scene import BLIND_NIL, NIL, MoveCode
from games.bots.kernel.search import (
    BAGS,
    CONTRACT_MADE,
    DEALS_PER_RUN,
    NIL_MADE,
    POINTS,
    THEIR_BAGS,
    THEY_ARE_SET,
    WON,
    Plan,
)
from games.bots.players.candidates import moves_to_try
from games.bots.players.casual import is_time_for_blind
from games.bots.players.chances import contract_chance, nil_chance
from games.bots.players.effort import EXPERT, SECOND_LOOK, Effort, plan_for
from games.bots.players.leanings import sheet_fits
from games.bots.players.manners import (
    LOW_LEAD_HANDICAP,
    UNDERBID_HANDICAP,
    is_low_lead_into_nil,
    is_underbid,
)
from games.engine.cards import Card
from games.engine.rules import Bid
from games.engine.seats import SEATS, Seat
from games.engine.view import SeatView

#: On how many deals `weigh` tries each move.
DEALS_TO_WEIGH = 512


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
    #: The same figures from each of several runs of deals, which owe nothing to one another.
    runs: tuple["Option", ...] = field(default=(), compare=False, repr=False)


@dataclass(frozen=True)
class Expert:
    #: Play each hand for the points that it gains on the opponents, and not to win the game.
    for_points: bool = False
    effort: Effort = EXPERT

    def bids_blind(self, view: SeatView, rng: Random) -> bool:
        return self._best(Position(view), rng) == BLIND_NIL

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
        moves = moves_to_try(seen)
        best = self._race(seen, moves, seed)
        rows = {move: row for row, move in enumerate(moves)}
        if also is not None and (code := position.code(also)) not in rows:
            same = equals(position.scene, position.hand, code) if isinstance(also, Card) else 0
            rows[code] = next((rows[move] for move in moves if move & same), len(moves))
            if rows[code] == len(moves):
                moves.append(code)
        plan = plan_for(seen, self.effort, DEALS_TO_WEIGH)
        figures = self._search(seen, moves, seed, plan)[1] / DEALS_PER_RUN
        options = []
        for move, row in rows.items():
            runs = tuple(self._option(position, move, run) for run in figures[:, row])
            options.append(self._option(position, move, figures[:, row].mean(axis=0), runs))
        return [options.pop(best), *sorted(options, key=lambda option: -option.worth)]

    def _as_seen(self, position: Position) -> Position:
        return Position(position.view, endless=True) if self.for_points else position

    def _best(self, position: Position, rng: Random) -> MoveCode:
        seen = self._as_seen(position)
        moves = moves_to_try(seen)
        if len(moves) == 1:
            return moves[0]
        return moves[self._race(seen, moves, rng.getrandbits(64))]

    def _race(self, position: Position, moves: Sequence[MoveCode], seed: int) -> int:
        if not (BLIND_NIL in moves and is_time_for_blind(position.view)):
            best, _ = self._search(position, moves, seed, plan_for(position, self.effort))
            if moves[best] != BLIND_NIL:
                return best
        # Blind Nil swings so many points that a short race can pick it, or miss it, by luck.
        careful = self.effort._replace(times=max(self.effort.times, SECOND_LOOK))
        return self._search(position, moves, seed + 1, plan_for(position, careful))[0]

    def _option(
        self, position: Position, code: MoveCode, figures: Figures, runs: tuple[Option, ...] = ()
    ) -> Option:
        move, view = position.choice(code), position.view
        bids = {**view.bids, view.seat: move} if isinstance(move, Bid) else view.bids
        nils = {
            seat: nil_chance(share) if seat in bids and bids[seat].nil else None
            for seat, share in zip(SEATS, figures[NIL_MADE:], strict=True)
        }
        points, win = float(figures[POINTS]), float(figures[WON])
        worth = points if self.for_points else WIN * win + POINTS_WEIGHT * points
        made = contract_chance(figures[CONTRACT_MADE])
        set_them = 1 - contract_chance(1 - figures[THEY_ARE_SET])
        bags, their_bags = float(figures[BAGS]), float(figures[THEIR_BAGS])
        return Option(move, points, made, nils, win, worth, set_them, bags, their_bags, runs)

    def _search(
        self, position: Position, moves: Sequence[MoveCode], seed: int, plan: Plan
    ) -> tuple[int, Figures]:
        last_opening, last_moves = position.last_hand()
        return compiled.search(
            load_weights(),
            load_weights(GUESSING_FILE),
            position.opening,
            np.array(position.history, np.int64),
            (last_opening, np.array(last_moves, np.int64)),
            sheet_fits(position.view),
            position.hand,
            np.array(moves, np.int64),
            np.array([self._handicap(position, move) for move in moves]),
            plan,
            np.random.default_rng(seed),
        )

    def _handicap(self, position: Position, move: MoveCode) -> float:
        view = position.view
        if view.phase == "playing":
            return LOW_LEAD_HANDICAP * is_low_lead_into_nil(position.scene, position.hand, move)
        if view.phase == "passing" or view.rules.bidding != "free":
            return 0.0
        if move in (NIL, BLIND_NIL):
            points = 0.0 if position.endless else self.effort.nil_handicap
        else:
            points = UNDERBID_HANDICAP * is_underbid(position.scene, position.hand, move)
        # Less when the game hangs on it, so that caution never costs much chance of winning.
        return points / max(1.0, worth_of_a_point(position.scene.setup))
