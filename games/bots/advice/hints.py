"""The expert's advice to a person: a hint before a move, and a review after it.

Both see only a `SeatView`, so a move is judged on what its player could know.
"""

from copy import copy
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING, cast

from games.bots.advice import explaining
from games.bots.advice.differences import AVERAGE_BID, best_first, gain_over
from games.bots.advice.explaining import Reason, are_equal, show_move
from games.bots.encoding import Choice, Position
from games.bots.kernel.bidding import room_to_bid
from games.bots.levels import LEVELS, bot_for
from games.bots.turn import move_of
from games.engine.events import Json
from games.engine.rules import Bid
from games.engine.view import SeatView

if TYPE_CHECKING:
    from games.bots.players.expert import Expert, Option

BLIND_NIL = Bid(0, blind=True)


@dataclass(frozen=True)
class Hint:
    move: Choice | None
    reason: Reason
    options: tuple["Option", ...]  # the hinted move first


@dataclass(frozen=True)
class MoveReview:
    best: Choice
    points_lost: float
    reason: Reason
    options: tuple["Option", ...]  # the hint's, and the move that was made
    comparison: Reason | None  # None if the move was the expert's


def hint(view: SeatView, rng: Random, level: str = "expert") -> Hint:
    """The move for the seat on turn. With its cards face down, no move means: look at them."""
    position = Position(view)
    if LEVELS[level].searches:
        options, why = _advise(position, rng, level)
        move = options[0].move
    else:
        options, move = [], move_of(bot_for(level), view, rng)
        why = explaining.unweighed(position, move)
    return Hint(move, why, tuple(options))


def review_move(
    view: SeatView, move: Choice, rng: Random, *, for_points: bool = False
) -> MoveReview:
    """Set `move` beside the expert's, which is the one that `hint` gives for the same seed.

    `points_lost` is the fall in the team's expected lead after this hand, with a bag charged its
    share of the penalty. It is 0 for an equal move, and for one that scores no less.
    With `for_points` the expert plays as on a tournament's board, and not to win the game.
    """
    position = Position(view, endless=for_points)
    chosen = position.choice(position.code(move))  # a pass, in the deck's order
    options, why = _advise(position, rng)
    made = next((option for option in options if option.move == chosen), None)
    if made is None:
        made = _weigh_one(position, rng, chosen)
        options = _with(options, made)
    best = options[0].move or _bid_after_looking(position)
    lost = 0.0 if best == chosen else max(0.0, gain_over(options[0], made))
    versus = None if best == chosen else explaining.comparison(position, options[0], made)
    return MoveReview(best, lost, why, tuple(options), versus)


def show_hint(found: Hint) -> Json:
    return show_move(found.move) | _show_advice(found)


def show_review(move: Choice, review: MoveReview) -> Json:
    versus = review.comparison
    return {
        **show_move(move),
        "expert": show_move(review.best),
        "points_lost": review.points_lost,
        **_show_advice(review),
        "comparison": versus and _show_reason(versus),
    }


def _show_advice(advice: Hint | MoveReview) -> Json:
    options = [_show_option(option) for option in advice.options]
    return _show_reason(advice.reason) | {"options": options}


def _show_reason(reason: Reason) -> Json:
    return {"reason": reason.text, "reason_code": reason.code, "reason_params": reason.params}


def _show_option(option: "Option") -> Json:
    return {
        **show_move(option.move),
        "expected_points": option.points,
        "contract_chance": option.contract,
        "nil_chances": dict(option.nils),
        "win_chance": option.win,
        "set_chance": option.set_them,
        "expected_bags": option.bags,
        "expected_opponent_bags": option.their_bags,
    }


def _advise(
    position: Position, rng: Random, level: str = "expert"
) -> tuple[list["Option"], Reason]:
    """Where the expert's own moves are all alike, one that it rules out shows what is at stake."""
    options = best_first(position, _weigh(position, rng, level))
    why = explaining.decisive(position, options)
    if why is None and (ruled_out := _ruled_out(position, options)):
        worse = _weigh_one(position, rng, ruled_out, level)
        if why := explaining.decisive(position, [options[0], worse]):
            options = _with(options, worse)
    return options, why or explaining.undecided(position, options)


def _ruled_out(position: Position, options: list["Option"]) -> Choice | None:
    """The lowest legal card, or the nearest legal bid, that was not weighed."""
    view, moves = position.view, [option.move for option in options]
    if view.cards is None:
        return BLIND_NIL if 0 in view.legal_bids and BLIND_NIL not in moves else None
    if isinstance(best := moves[0], Bid):
        bids = [Bid(tricks) for tricks in view.legal_bids if Bid(tricks) not in moves]
        return min(bids, key=lambda bid: abs(bid.tricks - best.tricks), default=None)
    cards = [c for c in view.legal_cards if not any(are_equal(position, m, c) for m in moves)]
    return min(cards, key=position.code, default=None)


def _weigh(
    position: Position, rng: Random, level: str, also: Choice | None = None
) -> list["Option"]:
    """Each call has the same deals. Figures are rounded here, so that all that follows agrees."""
    expert = replace(cast("Expert", bot_for(level)), for_points=position.endless)
    # The chance of winning is always that of the game as it is.
    options = expert.weigh(Position(position.view), copy(rng), also)
    return [
        replace(
            option,
            points=round(option.points, 1) + 0.0,  # not -0.0
            contract=round(option.contract, 3),
            nils={seat: chance and round(chance, 3) for seat, chance in option.nils.items()},
            win=round(option.win, 3),
            set_them=round(option.set_them, 3),
            bags=round(option.bags, 2),
            their_bags=round(option.their_bags, 2),
        )
        for option in options
    ]


def _weigh_one(
    position: Position, rng: Random, move: Choice | None, level: str = "expert"
) -> "Option":
    return next(option for option in _weigh(position, rng, level, move) if option.move == move)


def _with(options: list["Option"], added: "Option") -> list["Option"]:
    """The expert's move stays first."""
    return [options[0], *sorted([*options[1:], added], key=lambda option: -option.worth)]


def _bid_after_looking(position: Position) -> Bid:
    """Stands for "look, then bid" in a review that may not depend on the cards."""
    least = min(bid for bid in position.view.legal_bids if bid)
    return Bid(max(least, min(AVERAGE_BID, room_to_bid(position.scene))))
