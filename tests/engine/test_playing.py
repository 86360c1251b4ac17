from dataclasses import replace

import pytest

from games.engine.commands import PlayCard
from games.engine.events import plain
from tests.engine.table import NIL, Table, refused, types


def playing(south, west, north, east, **rules):
    table = Table(**rules).stack(south=south, west=west, north=north, east=east)
    table.bid(1, 1, 1, 1)
    return table


@pytest.fixture
def table():
    return playing("AS 9H 4C", "KH 3S 5C", "4S 6C 7C", "2H 8C 9C")


def test_a_card_is_checked_for_turn_number_then_phase_then_seat_then_itself(table):
    with refused("stale_turn"):
        Table().do(PlayCard("west", "BJ", turn=2))
    with refused("wrong_phase"):
        Table().do(PlayCard("west", "BJ", turn=1))
    with refused("not_your_turn"):
        table.do(PlayCard("west", "BJ", turn=5))
    with refused("card_not_held"):
        table.do(PlayCard("south", "3S", turn=5))


def test_a_card_is_played(table):
    [played] = table.play("9H")
    assert plain(played.data) == {"turn": 5, "seat": "south", "card": "9H", "by": "player"}
    assert table.state.to_move == "west"


def test_the_suit_led_must_be_followed(table):
    table.play("9H")
    with refused("must_follow_suit"):
        table.play("3S")


def test_a_ruff_on_the_first_trick_takes_it_and_breaks_spades(table):
    with refused("spades_not_broken"):
        table.play("AS")
    events = table.play("9H KH 4S 2H")
    assert (types(events), plain(events[1].data)) == (
        ["card_played", "trick_won"],
        {"seat": "north"},
    )
    assert (table.state.to_move, table.state.hand.spades_broken) == ("north", True)


def test_a_forced_spade_lead_breaks_spades():
    table = playing("3S 4S 5S", "AS KS 5C", "6H 6C 7C", "2H 8C 9C")
    table.play("3S AS 6H 2H")
    assert types(table.play("KS")) == ["card_played"]


@pytest.mark.parametrize(("option", "trump"), [("deuces", "2D"), ("jokers", "LJ")])
def test_a_promoted_card_breaks_spades(option, trump):
    table = playing("9H 4C 5C", f"{trump} 3S 6C", "6H 7C 8C", "7H 9C TC", **{option: True})
    table.play(f"9H {trump} 6H 7H")
    assert types(table.play("3S")) == ["card_played"]


def last_trick(*, north_south, east_west, hand_number=1):
    """South's ace is about to make 1 for North and South, while East and West make two nils."""
    table = Table().stack(south="AH", west="2H", north="3H", east="4H")
    table.bid(1, NIL, NIL, NIL)
    table.play("AH 2H 3H")
    teams = {
        "north_south": {"score": north_south - 110, "bags": 0},
        "east_west": {"score": east_west - 200, "bags": 0},
    }
    hand = replace(table.state.hand, number=hand_number)
    table.state = replace(table.state, scoresheet=({"teams": teams},), hand=hand)
    return table


def test_the_last_card_scores_the_hand_and_deals_the_next():
    table = last_trick(north_south=499, east_west=200)
    events = table.play("4H")
    assert types(events) == ["card_played", "trick_won", "hand_scored", "hand_dealt"]
    assert table.state.scores == {"north_south": 499, "east_west": 200}
    assert (table.state.turn_number, table.state.to_move) == (9, "west")


def test_reaching_the_target_finishes_the_game():
    finished = last_trick(north_south=500, east_west=510).play("4H")[-1]
    assert (finished.type, finished.data.winner) == ("game_finished", "east_west")


def test_a_tie_past_the_target_deals_again():
    assert last_trick(north_south=510, east_west=510).play("4H")[-1].type == "hand_dealt"


@pytest.mark.parametrize(
    ("hand_number", "score", "ending", "reason"),
    [
        (999, 0, "hand_dealt", None),
        (1000, 0, "game_abandoned", "hand_limit"),
        (1000, 500, "game_finished", "target_reached"),
    ],
)
def test_the_thousandth_hand_is_the_last(hand_number, score, ending, reason):
    last = last_trick(north_south=score, east_west=0, hand_number=hand_number).play("4H")[-1]
    assert (last.type, last.as_json()["data"].get("reason")) == (ending, reason)
