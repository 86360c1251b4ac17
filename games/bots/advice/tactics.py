"""What a player would call a move: a cover, a duck, a discard."""

from typing import Literal

from games.bots.encoding import Choice, Position
from games.bots.kernel.bits import TRUMPS, Cards, lowest, suit_of
from games.bots.kernel.board import partner_of, void_mark, winners
from games.bots.kernel.reading import is_last, on_nil, partner_holds, unseen, yet_to_play
from games.engine.rules import Bid

Tactic = Literal[
    "look",
    "bid",
    "pass",
    "lead",
    "lead_top",
    "lead_to_void",
    "cover",
    "overtake",
    "trump",
    "undertrump",
    "win",
    "rise",
    "duck",
    "discard",
    "follow",
]


def tactic_of(position: Position, move: Choice | None) -> Tactic:
    if move is None:
        return "look"
    if isinstance(move, Bid | tuple):
        return "bid" if isinstance(move, Bid) else "pass"
    card = position.code(move)
    return _following(position, card) if position.board.trick.size else _leading(position, card)


def _leading(position: Position, card: Cards) -> Tactic:
    board, suit = position.board, suit_of(card)
    others = unseen(board, position.hand, suit)
    if others and board.voids & void_mark(partner_of(board.seat), suit):
        return "lead_to_void"
    return "lead_top" if 0 < others < card else "lead"


def _following(position: Position, card: Cards) -> Tactic:
    board, partner = position.board, partner_of(position.board.seat)
    legal = position.legal
    winning = winners(board, legal)
    follows_suit = card & board.trick.led
    if not card & winning:
        if follows_suit:
            return "duck" if winning else "follow"
        return "undertrump" if card & TRUMPS else "discard"
    if on_nil(board, partner) and (partner_holds(board) or yet_to_play(board, partner)):
        return "cover"
    if card & TRUMPS and not follows_suit:
        return "trump"
    if partner_holds(board) and card != lowest(legal):
        return "overtake"
    return "win" if is_last(board) else "follow" if card == lowest(legal) else "rise"
