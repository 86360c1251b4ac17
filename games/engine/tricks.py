"""The rules of a trick, and a rough count of the tricks in a hand."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from games.engine.cards import JOKERS, SPADES, SUIT_NAMES, SUITS, Card, Deck
from games.engine.rules import Play, Rules


class Demand(NamedTuple):
    """A seat that holds any of `cards` must play one. Any other is refused in these words."""

    cards: Sequence[Card]
    detail: str
    code: str = "card_not_allowed"


def demand_on(
    rules: Rules, hand: Sequence[Card], trick: Sequence[Card], spades_broken: bool
) -> Demand:
    """The first of the rules' demands that `hand` can meet."""
    met = (each for each in _demands(rules, hand, trick, spades_broken) if each.cards)
    return next(met, Demand(hand, ""))


def legal_cards(
    rules: Rules, hand: Sequence[Card], trick: Sequence[Card], spades_broken: bool
) -> list[Card]:
    """The cards of `hand` that may be played to `trick`, in the hand's order."""
    return list(demand_on(rules, hand, trick, spades_broken).cards)


def _demands(
    rules: Rules, hand: Sequence[Card], trick: Sequence[Card], spades_broken: bool
) -> Iterator[Demand]:
    deck = rules.deck
    if trick:
        led = deck.suit[trick[0]]
        detail = f"You hold {SUIT_NAMES[led]}, so you must follow suit."
        yield Demand(deck.of_suit(hand, led), detail, "must_follow_suit")
        if rules.must_trump:
            yield Demand(deck.of_suit(hand, SPADES), "You cannot follow suit, so you must trump.")
    elif not (spades_broken or rules.spades_any_time):
        others = [card for card in hand if deck.suit[card] != SPADES]
        yield Demand(others, "That is a spade, and spades are not broken yet.", "spades_not_broken")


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
