"""The rule options, and the rules of a trick."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, NamedTuple

from msgspec import Meta, Struct

from games.engine.cards import JOKERS, SPADES, SUITS, Card, Deck, deck_for
from games.engine.seats import Seat

TRICKS_PER_HAND = 13
MAX_HANDS = 1000

#: The options that each `rules_version` brought. A released version never changes.
OPTIONS_ADDED = {1: ("deuces", "jokers", "blind_nil", "target_score")}
RULES_VERSION = max(OPTIONS_ADDED)


@dataclass(frozen=True)
class Rules:
    """An option's default is how games were played before it existed."""

    deuces: bool = False
    jokers: bool = False
    blind_nil: bool = True
    target_score: Annotated[int, Meta(ge=100, le=10_000)] = 500

    # The same at every table. The engine and the bots both read them from here.
    nil_points: ClassVar[int] = 100
    bag_limit: ClassVar[int] = 10
    bag_penalty: ClassVar[int] = 100

    @property
    def deck(self) -> Deck:
        return deck_for(self.deuces, self.jokers)


class Bid(Struct, frozen=True):
    tricks: Annotated[int, Meta(description="0 is Nil.")]
    blind: bool = False

    @property
    def nil(self) -> bool:
        return self.tricks == 0


class Play(NamedTuple):
    seat: Seat
    card: Card


def legal_cards(
    deck: Deck, hand: Sequence[Card], trick: Sequence[Card], spades_broken: bool
) -> list[Card]:
    """The cards of `hand` that may be played to `trick`, in the hand's order."""
    if trick:
        return deck.of_suit(hand, deck.suit[trick[0]]) or list(hand)
    if spades_broken:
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
