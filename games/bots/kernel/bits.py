"""Sets of cards as the bits of an integer. A card is a set of one.

Each side suit has 13 bits and the trumps have the 16 above them, best card at the top, so of
two cards that can both win a trick the larger number does. A variant only leaves bits unused.
"""

from games.bots.kernel import compilable

Cards = int

SIDE_SUITS = (0x1FFF, 0x1FFF << 13, 0x1FFF << 26)
TRUMPS = 0xFFFF << 39
SUITS = (*SIDE_SUITS, TRUMPS)
TOP_TRUMP = 1 << 54


def count(cards: Cards) -> int:
    """Compiled as one processor instruction, like `highest`."""
    return cards.bit_count()


def highest(cards: Cards) -> Cards:
    """The best card of a suit, or 0 if there is none."""
    return 1 << cards.bit_length() >> 1


@compilable
def lowest(cards: Cards) -> Cards:
    return cards & -cards


@compilable
def above(cards: Cards, card: Cards) -> Cards:
    """Those of `cards` that outrank `card`: all of them if it is 0."""
    return cards & -(card << 1) if card else cards


@compilable
def below(cards: Cards, card: Cards) -> Cards:
    """Those of `cards` that `card` outranks: all of them if it is 0."""
    return cards & (card - 1)


@compilable
def suit_of(card: Cards) -> Cards:
    first, second, third = SIDE_SUITS
    if card <= second:
        return first if card <= first else second
    return third if card <= third else TRUMPS
