"""The `casual` level: a competent player's rules of thumb, with no search and no chance."""

from random import Random

from games.bots.encoding import Position
from games.bots.kernel.bidding import choose_bid, room_to_bid
from games.bots.kernel.bits import TRUMPS, Cards, lowest
from games.bots.kernel.passing import choose_pass
from games.bots.kernel.policy import choose_card
from games.bots.kernel.scene import NIL
from games.bots.players.manners import cheapest_equal, deficit, may_bid_nil, sensible_cards
from games.engine.cards import Card
from games.engine.rules import Bid
from games.engine.scoring import nil_stake
from games.engine.view import SeatView

#: Opponents this close to the target should reach it with an ordinary hand.
ONE_HAND = 50
#: The deficit from which Blind Nil is considered, and how much less for each card that it passes.
FAR_BEHIND, NEARER_PER_CARD = 150, 30


class Casual:
    def bids_blind(self, view: SeatView, rng: Random) -> bool:
        return is_time_for_blind(view)

    def bid(self, view: SeatView, rng: Random) -> int:
        return bid_by_rule(Position(view))

    def pass_cards(self, view: SeatView, rng: Random) -> tuple[Card, ...]:
        position = Position(view)
        return position.names(choose_pass(position.scene, position.hand))

    def play(self, view: SeatView, rng: Random) -> Card:
        position = Position(view)
        return position.name(card_by_rule(position))


def is_time_for_blind(view: SeatView) -> bool:
    """With no pass to speak of it fails too often, and is kept for a game all but lost."""
    rules = view.rules
    last_hand = rules.max_hands is not None and view.hand_number >= rules.max_hands
    about_to_lose = last_hand or rules.target_score - max(view.scores.values()) <= ONE_HAND
    pays = nil_stake(rules, Bid(0, blind=True)) > ONE_HAND
    far_behind = deficit(view) >= FAR_BEHIND - NEARER_PER_CARD * rules.blind_nil_pass
    wanted = (about_to_lose or rules.blind_nil_pass >= 2) and pays and far_behind
    return wanted and may_bid_nil(view)


def bid_by_rule(position: Position) -> int:
    if room_to_bid(position.scene) == 0 and may_bid_nil(position.view):
        return NIL  # the only bid that keeps the contract within 13
    bid = choose_bid(position.scene, position.hand)
    return min(position.view.legal_bids, key=lambda legal: (abs(legal - bid), -legal))


def card_by_rule(position: Position) -> Cards:
    scene, hand = position.scene, position.hand
    card, sensible = choose_card(scene, hand), sensible_cards(position)
    if not card & sensible:
        card = lowest(sensible & TRUMPS if card & TRUMPS else 0) or lowest(sensible)
    return cheapest_equal(scene, hand, card) & position.legal or card
