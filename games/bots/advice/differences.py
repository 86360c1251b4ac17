"""Which difference between two weighed moves decides for the better one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from statistics import stdev
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from games.bots.encoding import Position
from games.bots.kernel.reading import contract_wins_game
from games.bots.players.manners import (
    LOW_LEAD_HANDICAP,
    UNDERBID_HANDICAP,
    is_low_lead_into_nil,
    is_underbid,
)
from games.engine.rules import Bid
from games.engine.scoring import POINTS_PER_TRICK, nil_stake
from games.engine.seats import Seat, left_of, partner_of
from games.engine.view import SeatView

if TYPE_CHECKING:
    from games.bots.players.expert import Option

#: What a move can do better than another.
Stake = Literal[
    "own_nil", "partner_nil", "break_nil", "contract", "set_opponents", "bags", "opponent_bags"
]
Cause = Literal[Stake, "nil_pays", "nil_too_risky", "higher_bid"]
Code = Literal[
    Cause,
    "clinch",
    "low_lead",
    "win_chance",
    "points",
    "close_call",
    "equal_cards",
    "only_move",
    "rule_of_thumb",
    "outdone",
]
#: What a reason admits to when the better move does it worse.
Risk = Literal["own_nil", "partner_nil", "contract"]

#: Smaller differences are not worth a player's thought. `CLEAR_WIN` is for what decides the game.
CLEAR_POINTS, CLEAR_CHANCE, CLEAR_WIN, CLEAR_BAGS = 1.0, 0.03, 0.02, 0.1
#: A difference within this many standard errors may be the luck of the guessed deals.
LUCK = 2.35
#: A move that gives up this many points is explained by the chance of winning, however small.
SACRIFICE = 5.0
#: A stake is named as the cause only if it accounts for this share of the gain.
LEAST_SHARE = 0.25
#: Stands for a bid that is not yet made, or for "look, then bid".
AVERAGE_BID = 3
#: Where an option has each stake but the nils.
_FIGURES = {
    "contract": "contract",
    "set_opponents": "set_them",
    "bags": "bags",
    "opponent_bags": "their_bags",
}


class Difference(NamedTuple):
    code: Code
    value: float | None = None  # after the better move
    other_value: float | None = None
    seat: Seat | None = None  # whose nil it is
    risk: Stake | None = None
    cause: Code | None = None  # of a better chance of winning


class _Effect(NamedTuple):
    points: float  # roughly what the difference is worth to the better move
    stake: Stake
    value: float
    other_value: float
    seat: Seat | None


def best_first(position: Position, options: Sequence["Option"]) -> list["Option"]:
    """The first is the expert's quick choice. It stands unless another measures clearly better."""

    def beats(one: "Option", other: "Option") -> Difference | None:
        if _underbids(position, one) and gain_over(one, other) < UNDERBID_HANDICAP:
            return None
        # A lead that may be luck is no reason to quote, but it is still the better guess.
        return difference(position, replace(one, runs=()), replace(other, runs=()))

    best, ranked = options[0], sorted(options, key=lambda option: -option.worth)
    for _ in ranked:
        best = next((other for other in ranked if beats(other, best)), best)
    return [best, *(option for option in ranked if option is not best)]


def difference(position: Position, best: "Option", other: "Option") -> Difference | None:
    """None unless `best` is clearly the better."""
    gain, wins = gain_over(best, other), round(best.win - other.win, 3)
    if _clinches(position, best, other):
        return Difference("clinch", best.contract, other.contract)
    if _clinches(position, other, best) or _not_worth_the_worry(position, best, other):
        return None
    if _not_worth_the_worry(position, other, best):
        return Difference("low_lead")
    if best.worth <= other.worth:
        return None
    found = _cause(position.view, best, other)
    if gain >= CLEAR_POINTS and _is_no_luck(best, other, attrgetter("points")):
        return found or Difference("points", best.points, other.points)
    matters = wins >= CLEAR_WIN or (wins > 0 and gain <= -SACRIFICE)
    if matters and _is_no_luck(best, other, attrgetter("win")):
        cause, seat = (found.code, found.seat) if found else (None, None)
        return Difference("win_chance", best.win, other.win, seat, cause=cause)
    return None


def misleads(view: SeatView, found: Difference, best: "Option", other: "Option") -> bool:
    """Whether `other` does better than `best` at the very stake that `found` praises.

    A lower bid is always the safer, and so surprises nobody.
    """
    worse = {effect.stake for effect in _effects(view, best, other) if effect.points < 0}
    return view.phase != "bidding" and found.code in worse


def gain_over(best: "Option", other: "Option") -> float:
    return round(best.points - other.points, 1)


def _underbids(position: Position, option: "Option") -> bool:
    bid = option.move
    return isinstance(bid, Bid) and is_underbid(position.scene, position.hand, bid.tricks)


def _is_no_luck(one: "Option", other: "Option", figure: Callable[["Option"], float]) -> bool:
    gaps = [
        figure(ours) - figure(theirs) for ours, theirs in zip(one.runs, other.runs, strict=True)
    ]
    return not gaps or abs(sum(gaps)) > LUCK * stdev(gaps) * len(gaps) ** 0.5


def _clinches(position: Position, best: "Option", other: "Option") -> bool:
    """When the contract would win the game, the expert risks it for no prize in points."""
    safer = round(best.contract - other.contract, 3) >= CLEAR_WIN and best.win >= other.win
    decides = position.view.phase == "playing" and contract_wins_game(position.scene)
    return safer and decides and _is_no_luck(best, other, attrgetter("contract"))


def _not_worth_the_worry(position: Position, low: "Option", other: "Option") -> bool:
    worries = _is_low_lead(position, low) and not _is_low_lead(position, other)
    return worries and 0 < low.worth - other.worth < LOW_LEAD_HANDICAP


def _is_low_lead(position: Position, option: "Option") -> bool:
    card = option.move
    return isinstance(card, str) and is_low_lead_into_nil(
        position.scene, position.hand, position.code(card)
    )


def _cause(view: SeatView, best: "Option", other: "Option") -> Difference | None:
    own, others = best.nils[view.seat], other.nils[view.seat]
    if (own is None) != (others is None):
        return Difference("nil_too_risky" if own is None else "nil_pays", own, others, view.seat)
    bid, other_bid = best.move, other.move
    if isinstance(bid, Bid) and isinstance(other_bid, Bid) and bid.tricks > other_bid.tricks:
        return Difference("higher_bid", best.contract, other.contract)
    effects = sorted(_effects(view, best, other), key=lambda effect: effect.points)
    if not effects or (most := effects[-1]).points <= max(0, LEAST_SHARE * gain_over(best, other)):
        return None
    costs = (each.stake for each in effects if each.points <= -2 * CLEAR_POINTS)
    risk = next((stake for stake in costs if stake in get_args(Risk)), None)
    return Difference(most.stake, most.value, most.other_value, most.seat, risk)


def _effects(view: SeatView, best: "Option", other: "Option") -> Iterator[_Effect]:
    rules, seat = view.rules, view.seat
    bids = {**view.bids, seat: best.move} if isinstance(best.move, Bid) else view.bids

    def swing(one: Seat) -> int:
        """Between making the contract of `one`'s team and missing it."""
        made = (bids.get(each, Bid(AVERAGE_BID)) for each in (one, partner_of(one)))
        return 2 * POINTS_PER_TRICK * sum(bid.tricks for bid in made)

    def effect(stake: Stake, price: float, whose: Seat | None = None) -> Iterator[_Effect]:
        def figure(option: "Option") -> float:
            return (option.nils[whose] or 0.0) if whose else getattr(option, _FIGURES[stake])

        value, others = figure(best), figure(other)
        least = CLEAR_BAGS if stake in ("bags", "opponent_bags") else CLEAR_CHANCE
        if round(abs(value - others), 3) >= least and _is_no_luck(best, other, figure):
            yield _Effect((value - others) * price, stake, value, others, whose)

    ours: dict[Seat, Stake] = {seat: "own_nil", partner_of(seat): "partner_nil"}
    for bidder, chance in best.nils.items():
        if chance is not None and other.nils[bidder] is not None:
            price = 2 * nil_stake(rules, bids[bidder]) * (1 if bidder in ours else -1)
            yield from effect(ours.get(bidder, "break_nil"), price, bidder)
    yield from effect("contract", swing(seat))
    yield from effect("set_opponents", swing(left_of(seat)))
    if (bag := rules.bag_penalty / rules.bag_limit - 1) > 0:
        yield from effect("bags", -bag)
        yield from effect("opponent_bags", bag)
