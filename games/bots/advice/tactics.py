"""What a player would call a move: a cover, a duck, a discard."""

from typing import Literal

from games.bots.encoding import Choice, Position
from games.bots.kernel.bits import TRUMPS, Cards, lowest, suit_of
from games.bots.kernel.reading import is_last, on_nil, partner_holds, unseen, yet_to_play
from games.bots.kernel.scene import partner_of, void_mark, winners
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
    return _following(position, card) if position.scene.trick.size else _leading(position, card)


def _leading(position: Position, card: Cards) -> Tactic:
    scene, suit = position.scene, suit_of(card)
    others = unseen(scene, position.hand, suit)
    if others and scene.voids & void_mark(partner_of(scene.seat), suit):
        return "lead_to_void"
    return "lead_top" if 0 < others < card else "lead"


def _following(position: Position, card: Cards) -> Tactic:
    scene, partner = position.scene, partner_of(position.scene.seat)
    legal = position.legal
    winning = winners(scene, legal)
    follows_suit = card & scene.trick.led
    if not card & winning:
        if follows_suit:
            return "duck" if winning else "follow"
        return "undertrump" if card & TRUMPS else "discard"
    if on_nil(scene, partner) and (partner_holds(scene) or yet_to_play(scene, partner)):
        return "cover"
    if card & TRUMPS and not follows_suit:
        return "trump"
    if partner_holds(scene) and card != lowest(legal):
        return "overtake"
    return "win" if is_last(scene) else "follow" if card == lowest(legal) else "rise"
