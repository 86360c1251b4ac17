"""The last resort: a player that knows only the engine, and so can follow any rule."""

from random import Random

from games.engine.cards import Card
from games.engine.tricks import sure_tricks
from games.engine.view import SeatView


class Plain:
    def bids_blind(self, view: SeatView, rng: Random) -> bool:
        return False

    def bid(self, view: SeatView, rng: Random) -> int:
        counted = max(1, sure_tricks(view.rules.deck, view.cards or ()))
        return min(view.legal_bids, key=lambda tricks: (abs(tricks - counted), -tricks))

    def pass_cards(self, view: SeatView, rng: Random) -> tuple[Card, ...]:
        """A nil's highest cards, or its partner's lowest."""
        nil = view.bids[view.seat].nil
        cards = sorted(view.cards or (), key=view.rules.deck.rank.__getitem__, reverse=nil)
        return tuple(cards[: view.pass_count])

    def play(self, view: SeatView, rng: Random) -> Card:
        return min(view.legal_cards, key=view.rules.deck.rank.__getitem__)
