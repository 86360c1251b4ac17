"""Organisers, players and staff who meet, on two real database connections."""

from uuid import UUID

import pytest

from games.models import Game
from games.play.voiding import void_game
from tests.features.leagues.night import game_of
from tests.promises.conftest import race

__all__ = ["race"]
pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


def will(caller, method, path, body=None):
    return lambda: caller.send(method, path, body)


def test_two_organisers_opening_a_round_get_one_round(race, night, ada, bo, club):
    ada.patch(f"/clubs/{club['id']}/members/{bo.id}", role="admin")

    def prepare():
        cup, games = night(2), Game.objects.count()
        one, other = (will(each, "POST", f"{cup.path}/rounds", {"number": 1}) for each in (ada, bo))
        return one, other, lambda: (len(cup.matches), Game.objects.count() - games)

    assert race(prepare, alike=True) == {(201, 201, (1, 1))}


def test_a_player_who_is_entered_twice_at_once_is_in_one_pair(race, night, ada, bo, cy):
    def prepare():
        cup = night(0)
        one, other = (
            will(ada, "POST", f"{cup.path}/pairs", {"players": [ada.id, each.id]})
            for each in (bo, cy)
        )
        return one, other, lambda: len(cup.league["pairs"])

    assert {outcome[-1] for outcome in race(prepare, alike=True)} == {1}


def test_a_ruling_that_meets_the_end_of_its_game_stands_and_finishes_the_league(race, night, ada):
    def prepare():
        cup = night(2)
        [match] = cup.open(1)
        leaving = will(cup.players[cup.pairs[0]][0], "DELETE", "/me")
        ruling = will(ada, "POST", cup.ruling(match), {"winner": cup.pairs[0], "reason": "Ill"})
        return (
            ruling,
            leaving,
            lambda: (cup.result(match) == ("ruling", cup.pairs[0]), cup.league["status"]),
        )

    assert race(prepare) == {(200, 204, (True, "finished"))}


def test_a_void_that_meets_the_next_draw_comes_wholly_before_or_after(race, night, ada):
    def prepare():
        cup = night(3)
        _, match = cup.open(1)
        cup.players[cup.pairs[1]][0].post(f"{game_of(match)}/leave")

        def voiding():
            void_game(game_id=UUID(match["game"]), reason="A mistake")

        drawing = will(ada, "POST", f"{cup.path}/rounds", {"number": 2})
        return drawing, voiding, lambda: cup.result(match)[0]

    assert {(status, last) for status, _, last in race(prepare)} == {
        (201, "no_show"),
        ("round_not_over", None),
    }
