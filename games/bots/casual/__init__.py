"""The `casual` level: a competent player's rules of thumb, with no search."""

from random import Random

from games.bots.casual import bidding, play
from games.bots.position import Position
from games.engine.cards import Card
from games.engine.view import SeatView


class Casual:
    def bids_blind(self, view: SeatView, rng: Random) -> bool:
        return bidding.bids_blind(view)

    def bid(self, view: SeatView, rng: Random) -> int:
        return bidding.choose_bid(view)

    def play(self, view: SeatView, rng: Random) -> Card:
        return play.choose_card(Position(view))
