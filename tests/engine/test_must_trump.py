"""A seat that cannot follow suit must play a spade if it has one."""

import pytest

from games.bots import levels
from games.bots.selfplay import play_game
from games.engine.codec import encode_rules
from games.engine.rules import Rules
from games.engine.seats import SEATS
from games.engine.tricks import legal_cards
from tests.engine.table import Table, hand, refused


@pytest.mark.parametrize(
    ("held", "trick", "legal"),
    [
        ("AS 3S 9D 2C", "KH", "AS 3S"),
        ("AS 9H 2C", "KH", "9H"),
        ("9D 2C", "KH", "9D 2C"),
        ("3S 9D", "KH AS", "3S"),
        ("AS 9D", "", "9D"),
    ],
)
def test_legal_cards(held, trick, legal):
    assert legal_cards(Rules(must_trump=True), hand(held), hand(trick), False) == hand(legal)


def test_a_joker_is_a_spade():
    rules = Rules(must_trump=True, jokers=True)
    assert legal_cards(rules, hand("LJ 9D"), hand("KH"), False) == ["LJ"]


def test_a_discard_is_refused_in_words():
    table = Table(must_trump=True).stack(south="KH 4C", west="3S 9D", north="5H 6H", east="7H 8H")
    table.bid(1, 1, 1, 1), table.play("KH")

    with refused("card_not_allowed") as raised:
        table.play("9D")

    assert "must trump" in raised.value.detail


def test_only_a_game_that_uses_it_is_stored_with_it():
    assert encode_rules(Rules(must_trump=True))[0] == 3
    assert "must_trump" not in encode_rules(Rules(max_hands=5))[1]


@pytest.mark.parametrize("level", levels.LEVELS)
def test_every_bot_plays_ten_games_legally(level):
    bots = dict.fromkeys(SEATS, levels.bot_for(level))
    for seed in range(10):
        *_, last = play_game(bots, Rules(must_trump=True, max_hands=1), seed=seed)
        assert last.status == "finished"
