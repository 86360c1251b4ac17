"""The `beginner` level: a new player's habits. It leaves nothing to chance.

It counts high cards and not shape, forgets what has gone, wins with more than it needs, and never
thinks of setting anybody. Only a nil on its own team makes it take care, and then it plays as
casual does.
"""

from random import Random

from games.bots.encoding import Position
from games.bots.kernel.bidding import nil_margin, room_to_bid
from games.bots.kernel.bits import TRUMPS, Cards, above, count, highest, suit_of
from games.bots.kernel.reading import need, on_nil, own_need, partner_holds
from games.bots.kernel.scene import NIL, partner_of, winners
from games.bots.players.casual import Casual, bid_by_rule, card_by_rule
from games.bots.players.manners import may_bid_nil, sensible_cards
from games.engine.cards import Card
from games.engine.view import SeatView

#: How much fitter for Nil a hand must be than casual asks, before a beginner dares.
TIMID = 1.1
#: Each trump beyond this many is counted as a trick.
USUAL_TRUMPS = 3
#: How many cards at the top of a suit look like winners, whatever has been played.
HIGH_CARDS = 2


class Beginner(Casual):
    def bids_blind(self, view: SeatView, rng: Random) -> bool:
        return False

    def bid(self, view: SeatView, rng: Random) -> int:
        position = Position(view)
        scene, hand = position.scene, position.hand
        if view.rules.bidding != "free" or room_to_bid(scene) == 0:
            return bid_by_rule(position)
        if may_bid_nil(view) and nil_margin(scene, hand, view.rules.nil_pass) > TIMID:
            return NIL
        high = sum(_looks_high(position, card) for card in _each(hand))
        tricks = min(high + max(0, count(hand & TRUMPS) - USUAL_TRUMPS), room_to_bid(scene))
        return min((bid for bid in view.legal_bids if bid), key=lambda bid: abs(bid - tricks))

    def play(self, view: SeatView, rng: Random) -> Card:
        position = Position(view)
        scene = position.scene
        if on_nil(scene, scene.seat) or on_nil(scene, partner_of(scene.seat)):
            return position.name(card_by_rule(position))
        choose = _follow if scene.trick.size else _lead
        return position.name(choose(position, sensible_cards(position)))


def _wants_tricks(position: Position) -> bool:
    """It likes to make its own bid, even once its partner's tricks have made the contract."""
    scene = position.scene
    return max(need(scene, scene.seat), own_need(scene, scene.seat)) > 0


def _lead(position: Position, cards: Cards) -> Cards:
    """Its biggest card, even a king with the ace still out or into a void that it has seen."""
    if not _wants_tricks(position):
        return _smallest(position, cards)
    return _biggest(position, cards & ~TRUMPS or cards)


def _follow(position: Position, cards: Cards) -> Cards:
    scene = position.scene
    winning = winners(scene, cards)
    if not _wants_tricks(position):
        losing = cards & ~winning
        return _biggest(position, losing) if losing else _smallest(position, cards)
    if winning and not (partner_holds(scene) and _looks_high(position, scene.trick.top)):
        return highest(winning)
    return _smallest(position, cards & ~TRUMPS or cards)


def _biggest(position: Position, cards: Cards) -> Cards:
    return min(_each(cards), key=lambda card: _place(position, card))


def _smallest(position: Position, cards: Cards) -> Cards:
    return max(_each(cards), key=lambda card: _place(position, card))


def _looks_high(position: Position, card: Cards) -> bool:
    return _place(position, card) < HIGH_CARDS


def _place(position: Position, card: Cards) -> int:
    """How many of its suit outrank it in the whole deck."""
    return count(above(position.scene.setup.deck & suit_of(card), card))


def _each(cards: Cards) -> list[Cards]:
    return [1 << bit for bit in range(cards.bit_length()) if cards >> bit & 1]
