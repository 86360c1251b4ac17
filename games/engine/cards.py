"""Cards, and the decks that the options make."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

Card = str
Order = Literal["suit", "rank"]

RANKS = "23456789TJQKA"
SUITS = "SHCD"  # as a hand is laid out, colours alternating
SPADES = "S"
SUIT_NAMES = {"S": "spades", "H": "hearts", "C": "clubs", "D": "diamonds"}
JOKERS = ("BJ", "LJ")
STANDARD = tuple(rank + suit for suit in SUITS for rank in reversed(RANKS))
ALL_CARDS = JOKERS + STANDARD

# Phone keyboards add a variation selector after a suit symbol.
_SYMBOLS = str.maketrans("♠♥♣♦♤♡♧♢", SUITS * 2, "\ufe0e\ufe0f")


def parse_card(text: str) -> Card:
    """Read a card as people type it (`as`, ` 10h `, `A♠`, `♠A`), or raise ValueError."""
    typed = "".join(text.translate(_SYMBOLS).split())
    if typed.isascii():
        card = typed.upper().replace("10", "T")
        if card in ALL_CARDS:
            return card
        if card[::-1] in STANDARD:
            return card[::-1]
    raise ValueError("A card is a rank (2-9, T, J, Q, K, A) and a suit (C, D, H, S), or BJ or LJ.")


class Deck:
    """A variant as data: its 52 cards, the suit that each plays as, and its strength there."""

    def __init__(self, *, deuces: bool, jokers: bool, jjdd: bool = False) -> None:
        replaced = ("2C", "2H") if jjdd else ("2C", "2D")
        plain = [card for card in STANDARD if not (jokers and card in replaced)]
        twos = ["2D", "2S"] if jjdd else [card for card in plain if card[0] == "2"]
        promoted = [*(JOKERS if jokers else ()), *(twos if deuces else ())]
        plain = [card for card in plain if card not in promoted]

        #: Trumps first, then each side suit; highest first within each.
        self.cards: tuple[Card, ...] = (*promoted, *plain)
        self.suit: dict[Card, str] = dict.fromkeys(promoted, SPADES) | {c: c[1] for c in plain}
        #: 2 to 14 (the ace) for a plain card, and above that for a promoted one.
        self.rank: dict[Card, int] = {card: RANKS.index(card[0]) + 2 for card in plain}
        self.rank |= {card: 15 + step for step, card in enumerate(reversed(promoted))}
        self.trumps: tuple[Card, ...] = tuple(self.of_suit(self.cards, SPADES))
        self._place = {card: place for place, card in enumerate(self.cards)}

    def of_suit(self, cards: Iterable[Card], suit: str) -> list[Card]:
        return [card for card in cards if self.suit[card] == suit]

    def sorted(self, cards: Iterable[Card], order: Order = "suit") -> list[Card]:
        """Highest first: within each suit and trumps leading, or across the suits."""
        by_suit = sorted(cards, key=self._place.__getitem__)
        if order == "suit":
            return by_suit
        return sorted(by_suit, key=self.rank.__getitem__, reverse=True)


@cache
def deck_for(deuces: bool, jokers: bool, jjdd: bool = False) -> Deck:
    return Deck(deuces=deuces, jokers=jokers, jjdd=jjdd)
