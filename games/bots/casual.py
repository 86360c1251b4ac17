"""The `casual` level: a competent player's rules of thumb, with no search and no chance."""

from random import Random

from games.bots.encoding import Position
from games.bots.kernel.bidding import choose_bid, room_to_bid
from games.bots.kernel.bits import TRUMPS, Cards, lowest
from games.bots.kernel.board import NIL
from games.bots.kernel.policy import choose_card
from games.bots.manners import cheapest_equal, may_bid_blind, may_bid_nil, sensible_cards
from games.engine.cards import Card
from games.engine.view import SeatView

#: Opponents this close to the target should reach it with an ordinary hand.
ONE_HAND = 50


class Casual:
    def bids_blind(self, view: SeatView, rng: Random) -> bool:
        """Blind Nil fails more often than not, so it is kept for a game that is all but lost."""
        about_to_lose = view.rules.target_score - max(view.scores.values()) <= ONE_HAND
        return about_to_lose and may_bid_blind(view)

    def bid(self, view: SeatView, rng: Random) -> int:
        return bid_by_rule(Position(view))

    def play(self, view: SeatView, rng: Random) -> Card:
        position = Position(view)
        return position.name(card_by_rule(position))


def bid_by_rule(position: Position) -> int:
    if room_to_bid(position.board) == 0 and may_bid_nil(position.view):
        return NIL  # the only bid that keeps the contract within 13
    return choose_bid(position.board, position.hand)


def card_by_rule(position: Position) -> Cards:
    board, hand = position.board, position.hand
    card, sensible = choose_card(board, hand), sensible_cards(board, hand)
    if not card & sensible:
        card = lowest(sensible & TRUMPS if card & TRUMPS else 0) or lowest(sensible)
    return cheapest_equal(board, hand, card)
