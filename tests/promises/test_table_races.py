"""Many people at once, each on a database connection of their own."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from games.models import Game
from games.play import tables
from games.repair.audit import audit_game
from tests.support.play import game_id

pytestmark = pytest.mark.django_db(transaction=True)


def all_at_once(callers, *request):
    ready = threading.Barrier(len(callers))

    def send(caller):
        try:
            connection.ensure_connection()
            ready.wait(30)
            return caller.send(*request)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(callers)) as pool:
        return list(pool.map(send, callers))


@pytest.mark.parametrize("status", ["waiting", "active"])
def test_six_people_racing_for_one_seat_give_one_winner(nobody, ada, status):
    people = [nobody.guest() for _ in range(6)]
    for _ in range(3):
        game, code = ada.table()
        if status == "active":
            ada.post(f"{game}/start")

        answers = all_at_once(people, "POST", f"/tables/{code}/join", {"seat": "west"})

        assert Counter(each.json().get("code") for each in answers if not each.is_success) == {
            "seat_taken": 5
        }
        assert audit_game(game_id(game)).ok


def test_four_pressing_rematch_get_one_table(nobody):
    people = [nobody.guest() for _ in range(4)]
    game, code = people[0].table()
    seats = [each.post(f"/tables/{code}/join")["you"]["seat"] for each in people]
    for played in range(1, 4):
        tables.end_game(game_id=game_id(game))

        views = [each.json() for each in all_at_once(people, "POST", f"{game}/rematch")]

        (game,) = {f"/games/{view['id']}" for view in views}
        assert [view["you"]["seat"] for view in views] == seats
        assert (people[0].get(game)["status"], Game.objects.count()) == ("active", played + 1)
