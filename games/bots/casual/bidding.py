"""Bidding by counting the hand."""

from collections.abc import Sequence

from games.bots.manners import highest_sensible_bid, may_bid_blind, may_bid_nil
from games.engine.cards import SPADES, SUITS, Card, Deck
from games.engine.view import SeatView

SIDE_SUITS = SUITS.replace(SPADES, "")


def bids_blind(view: SeatView) -> bool:
    return may_bid_blind(view)


def choose_bid(view: SeatView) -> int:
    deck, cards = view.rules.deck, view.cards or ()
    if may_bid_nil(view) and suits_nil(deck, cards):
        return 0
    return max(1, min(int(count_tricks(deck, cards) + 0.3), highest_sensible_bid(view)))


def count_tricks(deck: Deck, cards: Sequence[Card]) -> float:
    trumps = deck.of_suit(cards, SPADES)
    top = sum(deck.trumps.index(card) < min(4, len(trumps)) for card in trumps)
    tricks = top + max(0.0, len(trumps) - len(deck.trumps) / 4)
    for suit in SIDE_SUITS:
        ranks = [card[0] for card in deck.of_suit(cards, suit)]
        tricks += ("A" in ranks) + 0.7 * ("K" in ranks and 2 <= len(ranks) <= 5)
    return tricks


def suits_nil(deck: Deck, cards: Sequence[Card]) -> bool:
    trumps = deck.of_suit(cards, SPADES)
    low_trumps = len(trumps) <= 3 and all(deck.trumps.index(card) > 4 for card in trumps)
    return low_trumps and count_tricks(deck, cards) == 0
