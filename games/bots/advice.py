"""The expert's advice to a person: a hint before a move, and a review after it.

Both see only a `SeatView`, so a move is judged on what its player could know.
"""

from dataclasses import dataclass
from random import Random

from msgspec.structs import asdict

from games.bots.encoding import Choice, Position
from games.bots.kernel.bidding import room_to_bid
from games.bots.kernel.board import LOOK
from games.bots.kernel.reading import equals
from games.bots.levels import bot_for
from games.bots.reasons import reason_for
from games.bots.turn import Bot
from games.engine.cards import Card
from games.engine.events import Json
from games.engine.rules import Bid
from games.engine.view import SeatView

#: Stands for "look, then bid" in a review that may not depend on the cards.
AVERAGE_BID = 3


@dataclass(frozen=True)
class Hint:
    bid: Bid | None
    card: Card | None
    reason: str
    cards: tuple[Card, ...] | None = None  # of a pass


@dataclass(frozen=True)
class MoveReview:
    best: Choice
    points_lost: float
    reason: str


def hint(view: SeatView, rng: Random, level: str = "expert") -> Hint:
    """The move for the seat on turn. With its cards face down, no move means: look at them."""
    position = Position(view)
    best = _move_of(bot_for(level), position, rng)
    reason = reason_for(position, best)
    if isinstance(best, tuple):
        return Hint(None, None, reason, best)
    if isinstance(best, Bid):
        return Hint(best if view.cards or best.blind else None, None, reason)
    return Hint(None, best, reason)


def show_hint(found: Hint) -> Json:
    return {**show_move(found.bid or found.card or found.cards), "reason": found.reason}


def show_move(move: Choice | None) -> Json:
    return {
        "bid": asdict(move) if isinstance(move, Bid) else None,
        "card": move if isinstance(move, str) else None,
        "cards": list(move) if isinstance(move, tuple) else None,
    }


def review_move(view: SeatView, move: Choice, rng: Random) -> MoveReview:
    """Set `move` beside the expert's, which is the one that `hint` gives for the same seed.

    `points_lost` is the fall in the team's expected lead after this hand, with a bag charged its
    share of the penalty. It is 0 for an equal move, and for one that scores no less.
    """
    position = Position(view)
    best = _move_of(bot_for("expert"), position, rng)
    same = position.code(move) == position.code(best)
    lost = 0.0 if same else _points_lost(position, best, move, rng)
    return MoveReview(best, round(lost, 1), reason_for(position, best))


def _move_of(bot: Bot, position: Position, rng: Random) -> Choice:
    view = position.view
    if view.phase == "playing":
        return bot.play(view, rng)
    if view.phase == "passing":
        return bot.pass_cards(view, rng)
    if view.cards is not None:
        return Bid(bot.bid(view, rng))
    if bot.bids_blind(view, rng):
        return Bid(0, blind=True)
    least = min(bid for bid in view.legal_bids if bid)
    return Bid(max(least, min(AVERAGE_BID, room_to_bid(position.board))))


def _points_lost(position: Position, best: Choice, move: Choice, rng: Random) -> float:
    from games.bots.expert import Expert

    better, made = position.code(best), position.code(move)
    if isinstance(best, Bid):
        if position.view.cards is None and not best.blind:
            better = LOOK
    elif isinstance(best, Card) and made & equals(position.board, position.hand, better):
        return 0.0
    return Expert().points_lost(position, better, made, rng)
