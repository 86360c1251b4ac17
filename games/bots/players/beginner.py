"""The `beginner` level: a new player's habits. It leaves nothing to chance.

It counts high cards and not shape, forgets what has gone, wins with more than it needs, and never
thinks of setting anybody. Only a nil on its own team makes it take care, and then it plays as
casual does.
"""

from random import Random

from games.bots.encoding import Position
from games.bots.kernel.bidding import nil_margin, room_to_bid
from games.bots.kernel.bits import TRUMPS, Cards, count
from games.bots.kernel.novice import card_by_habit, looks_high, takes_care
from games.bots.kernel.scene import NIL
from games.bots.players.casual import Casual, bid_by_rule, card_by_rule
from games.bots.players.manners import may_bid_nil, sensible_cards
from games.engine.cards import Card
from games.engine.view import SeatView

#: How much fitter for Nil a hand must be than casual asks, before a beginner dares.
TIMID = 1.1
#: Each trump beyond this many is counted as a trick.
USUAL_TRUMPS = 3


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
        high = sum(looks_high(scene, card) for card in _each(hand))
        tricks = min(high + max(0, count(hand & TRUMPS) - USUAL_TRUMPS), room_to_bid(scene))
        return min((bid for bid in view.legal_bids if bid), key=lambda bid: abs(bid - tricks))

    def play(self, view: SeatView, rng: Random) -> Card:
        position = Position(view)
        if takes_care(position.scene):
            return position.name(card_by_rule(position))
        return position.name(card_by_habit(position.scene, sensible_cards(position), thrifty=False))


def _each(cards: Cards) -> list[Cards]:
    return [1 << bit for bit in range(cards.bit_length()) if cards >> bit & 1]
