"""A level: it counts aces, kings and long spades, and wins tricks until its team's bid is made."""

from random import Random

from games.engine.seats import partner_of
from games.engine.tricks import winning_card, winning_play
from games.engine.view import SeatView


class Counter:
    def bids_blind(self, view: SeatView, rng: Random) -> bool:
        return False

    def bid(self, view: SeatView, rng: Random) -> int:
        cards = view.cards or ()
        high, spades = sum(c[0] in "AK" for c in cards), sum(c[1] == "S" for c in cards)
        tricks = max(1, high + max(0, spades - 3))
        return min(view.legal_bids, key=lambda bid: abs(bid - tricks))

    def pass_cards(self, view: SeatView, rng: Random) -> tuple[str, ...]:
        on_nil, rank = view.bids[view.seat].nil, view.rules.deck.rank
        cards = sorted(view.cards or (), key=rank.__getitem__, reverse=on_nil)
        return tuple(cards[: view.pass_count])

    def play(self, view: SeatView, rng: Random) -> str:
        deck, team = view.rules.deck, (view.seat, partner_of(view.seat))
        wants = sum(view.bids[seat].tricks - view.tricks_won[seat] for seat in team) > 0
        cards = sorted(view.legal_cards, key=lambda card: (deck.suit[card] == "S", deck.rank[card]))
        if not view.trick:
            return max(cards, key=deck.rank.__getitem__) if wants else cards[0]
        trick = [play.card for play in view.trick]
        winners = [card for card in cards if winning_card(deck, [*trick, card]) == card]
        if not wants:
            return next((card for card in reversed(cards) if card not in winners), cards[0])
        is_ours = winning_play(deck, view.trick).seat in team
        return winners[0] if winners and not is_ours else cards[0]
