import pytest

from games.engine.cards import ALL_CARDS, parse_card
from tests.engine.table import BOTH, DEUCES, JOKERS, STANDARD, hand

ACE_TO_THREE = "AS KS QS JS TS 9S 8S 7S 6S 5S 4S 3S"


@pytest.mark.parametrize(
    ("typed", "card"),
    [
        ("as", "AS"),
        (" 10h ", "TH"),
        ("A♠", "AS"),
        ("♠A", "AS"),
        ("♦10", "TD"),
        ("q♡", "QH"),
        ("K♥\ufe0f", "KH"),
        ("7\u00a0♣", "7C"),
        ("bj", "BJ"),
        ("Lj", "LJ"),
    ],
)
def test_cards_are_read_as_people_type_them(typed, card):
    assert parse_card(typed) == card


def test_every_card_reads_as_itself():
    assert [parse_card(card) for card in ALL_CARDS] == list(ALL_CARDS)


@pytest.mark.parametrize(
    "typed", ["", "A", "1S", "11H", "AX", "JB", "AS KS", "A\u017f", "\uff21S", "A\0S", "\ud800S"]
)
def test_anything_else_is_no_card(typed):
    with pytest.raises(ValueError, match="A card is a rank"):
        parse_card(typed)


@pytest.mark.parametrize(
    ("deck", "trumps", "left_out"),
    [
        (STANDARD, f"{ACE_TO_THREE} 2S", "BJ LJ"),
        (DEUCES, f"2S 2H 2C 2D {ACE_TO_THREE}", "BJ LJ"),
        (JOKERS, f"BJ LJ {ACE_TO_THREE} 2S", "2C 2D"),
        (BOTH, f"BJ LJ 2S 2H {ACE_TO_THREE}", "2C 2D"),
    ],
)
def test_each_deck_has_52_cards_and_its_own_trumps(deck, trumps, left_out):
    assert len(deck.cards) == 52
    assert set(ALL_CARDS) - set(deck.cards) == set(hand(left_out))
    assert sorted(deck.trumps, key=deck.rank.get, reverse=True) == hand(trumps)


@pytest.mark.parametrize(
    ("deck", "held", "by_suit", "by_rank"),
    [
        (STANDARD, "2H AD 3S KC KH", "3S KH 2H KC AD", "AD KH KC 3S 2H"),
        (DEUCES, "2D AD 3S AS 2H", "2H 2D AS 3S AD", "2H 2D AS AD 3S"),
        (JOKERS, "2H LJ 2S AC BJ", "BJ LJ 2S 2H AC", "BJ LJ AC 2S 2H"),
        (BOTH, "AH 2H LJ 4S 2S", "LJ 2S 2H 4S AH", "LJ 2S 2H AH 4S"),
    ],
)
def test_sorting(deck, held, by_suit, by_rank):
    assert deck.sorted(hand(held)) == hand(by_suit)
    assert deck.sorted(hand(held), "rank") == hand(by_rank)
