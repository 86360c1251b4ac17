"""The rules of a trick, and a rough count of the tricks in a hand."""

from collections.abc import Sequence

from games.engine.cards import JOKERS, SPADES, SUITS, Card, Deck
from games.engine.rules import Play


def legal_cards(
    deck: Deck, hand: Sequence[Card], trick: Sequence[Card], may_lead_spades: bool
) -> list[Card]:
    """The cards of `hand` that may be played to `trick`, in the hand's order."""
    if trick:
        return deck.of_suit(hand, deck.suit[trick[0]]) or list(hand)
    if may_lead_spades:
        return list(hand)
    return [card for card in hand if deck.suit[card] != SPADES] or list(hand)


def winning_card(deck: Deck, trick: Sequence[Card]) -> Card:
    """The card that takes `trick`, or holds it so far."""
    contenders = deck.of_suit(trick, SPADES) or deck.of_suit(trick, deck.suit[trick[0]])
    return max(contenders, key=deck.rank.__getitem__)


def winning_play(deck: Deck, trick: Sequence[Play]) -> Play:
    cards = [play.card for play in trick]
    return trick[cards.index(winning_card(deck, cards))]


def sure_tricks(deck: Deck, hand: Sequence[Card]) -> int:
    """A rough count of the tricks that `hand` should take."""
    side_suits = (deck.of_suit(hand, suit) for suit in SUITS if suit != SPADES)
    return _trump_tricks(deck, hand) + sum(_side_tricks(cards) for cards in side_suits)


def _trump_tricks(deck: Deck, hand: Sequence[Card]) -> int:
    held = [place for place, card in enumerate(deck.trumps) if card in hand]
    top = 0
    for above, place in enumerate(held):
        missing, guards = place - above, len(held) - above - 1
        guarded = place < 3 and guards >= missing
        top += missing == 0 or guarded or deck.trumps[place] in JOKERS
    fair_share = round(len(deck.trumps) / 4)
    return min(len(held), top + max(0, len(held) - fair_share))


def _side_tricks(cards: Sequence[Card]) -> int:
    ranks = [card[0] for card in cards]
    # A bare king falls to the ace, and one in a long suit gets ruffed.
    return ("A" in ranks) + ("K" in ranks and 2 <= len(ranks) <= 5)
