"""Requests and sweeps that meet, on two real database connections."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.features.tournaments import closing
from games.features.tournaments.models import Attempt, Board, Tournament
from games.models import Game
from tests.promises.conftest import race
from tests.support.boards import hold, start_board
from tests.support.play import game_id, service_was_up

__all__ = ["race"]
pytestmark = pytest.mark.django_db(transaction=True)


def asking(caller, method, path, *, into):
    return lambda: into.append(caller.send(method, path).json().get("id"))


def test_two_who_ask_for_the_daily_get_the_same(race, ada, bo, clock):
    def prepare():
        clock.advance(days=1)
        ids = []
        one, other = (asking(each, "GET", "/tournaments/daily", into=ids) for each in (ada, bo))
        boards = Board.objects.filter(tournament__day=clock.moment.date())
        return one, other, lambda: (len({*ids} - {None}), len(ids), boards.count())

    assert race(prepare, alike=True) == {(None, None, (1, 2, 12))}


def test_two_requests_to_play_give_one_game(race, ada, club):
    def prepare():
        ids, event = [], hold(ada, club)
        play, games = asking(ada, "POST", f"{event}/play", into=ids), Game.objects.count()
        return play, play, lambda: (ids[0] == ids[1], Game.objects.count() - games)

    assert race(prepare, alike=True) == {(None, None, (True, 1))}


def test_two_who_enter_at_once_are_both_counted(race, ada, bo, club):
    def prepare():
        event = hold(ada, club)
        one, other = (asking(each, "POST", f"{event}/play", into=[]) for each in (ada, bo))
        return one, other, lambda: (ada.get(event)["entrants"], ada.get(event)["you"]["rank"])

    assert race(prepare, alike=True) == {(None, None, (2, 1))}


def test_two_sweepers_play_one_par_and_end_one_board(race, ada, club, clock):
    def prepare():
        Tournament.objects.update(sweep_at=None)
        Board.objects.update(par=0)
        event = hold(ada, club, boards=1)
        game, games = game_id(start_board(ada, event)), Game.objects.count()
        past = timezone.now() - timedelta(1)
        Tournament.objects.exclude(sweep_at=None).update(closes_at=past, stops_at=past)
        service_was_up()

        def aftermath():
            return Game.objects.count() - games, Attempt.objects.get(pk=game).outcome

        return closing.advance, closing.advance, aftermath

    assert race(prepare, alike=True) == {(None, None, (1, "stopped"))}


def test_an_entry_that_meets_a_deletion_is_refused_or_makes_it_a_cancellation(race, ada, bo, club):
    def prepare():
        event, said = hold(ada, club, boards=1), []

        def enter():
            said.append(bo.send("POST", f"{event}/play").status_code)

        def aftermath():
            return said[0], ada.send("GET", event).json()["status"]

        return enter, lambda: ada.delete(event), aftermath

    assert race(prepare) == {(None, None, (200, "cancelled")), (None, None, (404, 404))}


def test_an_entry_that_meets_a_removal_leaves_no_board_and_no_rank(race, ada, bo, club):
    def prepare():
        bo.post("/clubs/join", code=club["join_code"])
        event = hold(ada, club, boards=1)

        def aftermath():
            return Attempt.objects.filter(outcome="playing").count(), ada.get(event)["ranked"]

        enter = asking(bo, "POST", f"{event}/play", into=[])
        return enter, lambda: ada.delete(f"/clubs/{club['id']}/members/{bo.id}"), aftermath

    assert race(prepare) == {(None, None, (0, 0))}
