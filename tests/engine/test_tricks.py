import pytest

from games.engine.rules import Rules
from games.engine.tricks import legal_cards, sure_tricks, winning_card
from tests.engine.table import BOTH, DEUCES, JOKERS, STANDARD, VARIANTS, hand

# The deck, the cards held, the trick so far and whether spades are broken; then what is legal.
POSITIONS = {
    "the suit led is held": (STANDARD, "AS 9H 4H 2C", "KH", False, "9H 4H"),
    "the suit led is not held": (STANDARD, "AS 9D 2C", "KH", False, "AS 9D 2C"),
    "spades wait to be broken": (STANDARD, "AS 3S 4D", "", False, "4D"),
    "nothing but spades": (STANDARD, "AS 3S", "", False, "AS 3S"),
    "spades after they are broken": (STANDARD, "AS 4D", "", True, "AS 4D"),
    "a promoted 2H cannot follow hearts": (DEUCES, "2H 9H 4C", "KH", False, "9H"),
    "a promoted 2H leaves hearts void": (DEUCES, "2H 4C", "KH", False, "2H 4C"),
    "leading a deuce calls for spades": (DEUCES, "5S 9D 2C", "2D", True, "5S 2C"),
    "deuces wait to be broken": (DEUCES, "2D 9D", "", False, "9D"),
    "nothing but deuces and spades": (DEUCES, "2D 5S", "", False, "2D 5S"),
    "a joker follows spades": (JOKERS, "BJ 4D", "3S", True, "BJ"),
    "a joker cannot follow diamonds": (JOKERS, "BJ 4D", "KD", False, "4D"),
    "jokers wait to be broken": (JOKERS, "LJ 4D", "", False, "4D"),
    "a plain 2H follows hearts": (JOKERS, "2H LJ", "KH", False, "2H"),
}


@pytest.mark.parametrize("name", POSITIONS)
def test_legal_cards(name):
    deck, held, trick, broken, legal = POSITIONS[name]
    [rules] = [Rules(**each) for each in VARIANTS.values() if Rules(**each).deck is deck]
    assert legal_cards(rules, hand(held), hand(trick), broken) == hand(legal)


@pytest.mark.parametrize(
    ("deck", "trick", "winner"),
    [
        (STANDARD, "9H AD KH 2H", "KH"),
        (STANDARD, "AH KH 2S QH", "2S"),
        (DEUCES, "AS 2D 2H 2C", "2H"),
        (DEUCES, "AD AS 2D KS", "2D"),
        (DEUCES, "2H 2S 2C 2D", "2S"),
        (JOKERS, "2S 3S AH AD", "3S"),
        (JOKERS, "AS LJ BJ KS", "BJ"),
        (BOTH, "2S 2H LJ AS", "LJ"),
        (BOTH, "AH AS 2H KS", "2H"),
    ],
)
def test_who_takes_the_trick(deck, trick, winner):
    assert winning_card(deck, hand(trick)) == winner


@pytest.mark.parametrize(
    ("deck", "held", "tricks"),
    [
        (STANDARD, "4S 3S 9H 8H 7H 6H 9C 8C 7C 6C 9D 8D 7D", 0),
        (STANDARD, "AS KS QS 9H 8H 7H 6H 9C 8C 7C 9D 8D 7D", 3),
        (STANDARD, "KS 9H 8H 7H 6H 9C 8C 7C 6C 9D 8D 7D 6D", 0),  # a bare king of trumps
        (STANDARD, "KS 3S 9H 8H 7H 6H 9C 8C 7C 6C 9D 8D 7D", 1),  # and a guarded one
        (STANDARD, "7S 6S 5S 4S 3S 9H 8H 7H 9C 8C 7C 9D 8D", 2),  # length
        (STANDARD, "AH 8H 7H 6H AC 8C 7C 6C AD 8D 7D 6D 5D", 3),
        (STANDARD, "KH KC 3C KD 8D 7D 6D 5D 4D 3D 4S 3S 2S", 1),  # bare, guarded and too long
        (STANDARD, "AS KS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S", 13),
        (STANDARD, "2S 2H 9H 8H 7H 6H 9C 8C 7C 6C 9D 8D 7D", 0),
        (DEUCES, "2S 2H 9H 8H 7H 6H 9C 8C 7C 6C 9D 8D 7D", 2),
        (DEUCES, "AS 9H 8H 7H 6H 9C 8C 7C 6C 9D 8D 7D 6D", 0),  # four deuces beat it
        (DEUCES, "KH 2H 9C 8C 7C 6C 5C 4C 9D 8D 7D 6D 5D", 0),  # 2H guards no heart
        (JOKERS, "LJ 9H 8H 7H 6H 9C 8C 7C 6C 9D 8D 7D 6D", 1),
        (BOTH, "BJ LJ 2S 9H 8H 7H 6H 9C 8C 7C 9D 8D 7D", 3),
    ],
)
def test_sure_tricks(deck, held, tricks):
    assert sure_tricks(deck, hand(held)) == tricks
