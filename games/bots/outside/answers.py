"""Reading the move in an answer, as `advise` would write it."""

import msgspec

from games.bots.encoding import Choice
from games.bots.turn import BotFailed
from games.engine.cards import parse_card
from games.engine.rules import Bid
from games.engine.view import SeatView


class _Bid(msgspec.Struct):
    tricks: int
    blind: bool = False


class _Answer(msgspec.Struct):
    bid: _Bid | None = None
    card: str | None = None
    cards: list[str] | None = None
    error: str | None = None


def read_move(line: bytes, view: SeatView) -> Choice | None:
    """It is legal, or else `BotFailed` is raised."""
    try:
        answer = msgspec.json.decode(line, type=_Answer, strict=False)
        if answer.error is not None:
            raise BotFailed("error", f"it answered with the error {answer.error[:200]!r}")
        cards = tuple(map(parse_card, [answer.card] if answer.card else answer.cards or ()))
    except (ValueError, RecursionError) as error:
        raise BotFailed("error", f"its answer {line[:80]!r} is not a move: {error}") from None
    bid = Bid(answer.bid.tricks, answer.bid.blind) if answer.bid else None
    if view.phase == "playing":
        if len(cards) == 1 and cards[0] in view.legal_cards:
            return cards[0]
    elif view.phase == "passing":
        if len(cards) == len({*cards} & {*(view.cards or ())}) == view.pass_count:
            return cards
    elif view.cards is None:
        if bid in (None, Bid(0, blind=True)):
            return bid
    elif bid and bid.tricks in view.legal_bids and not bid.blind:
        return bid
    raise BotFailed("illegal", f"its answer {line[:80]!r} is not a legal move")
