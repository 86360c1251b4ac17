"""The database goes back, as at a restore or a failover, under a process that has read on."""

from contextlib import contextmanager

import pytest
from django.db import transaction

from games.features.tournaments.models import Attempt
from tests.api.world import register
from tests.features.tournaments.playing import close, rows, score, set_pars


@contextmanager
def later_lost():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture
def dee(nobody, club):
    player = register(nobody, "dee")
    player.post("/clubs/join", code=club["join_code"])
    return player


@pytest.mark.parametrize("since", [0, 1, 2], ids=["shorter", "as long", "longer"])
def test_nothing_of_a_lost_history_is_shown_or_stored(ada, bo, dee, event, clock, since):
    score(ada, event, 10)
    score(ada, event, 10)
    set_pars(event, 0, 0)
    with later_lost():
        score(bo, event, 99)
        assert ada.get(event)["you"]["percent"] == 75

    for player, points in [(dee, -5), (bo, 5)][:since]:
        score(player, event, points)

    due = [
        [("ada", 1, 2, 100, 20)],
        [("ada", 1, 2, 100, 20), ("dee", 2, 1, 0, -5)],
        [("ada", 1, 2, 100, 20), ("bo_", 2, 1, 33.33, 5), ("dee", 3, 1, 0, -5)],
    ][since]
    for _ in ("open", "closed"):
        assert rows(ada, event) == due
        own = ada.get(f"{event}/boards/1")["you"]
        assert own["matchpoints"] == own["top"] == 2 + 2 * since
        close(clock)


def test_a_par_that_comes_out_otherwise_the_second_time_is_read_again(ada, event):
    score(ada, event, 0)
    set_pars(event, 0, 0)
    with later_lost():
        set_pars(event, 7)
        assert ada.get(event)["you"]["against_par"] == -7

    set_pars(event, -7)

    assert ada.get(event)["you"]["against_par"] == 7


def test_the_final_standings_come_from_the_database(ada, event, clock):
    score(ada, event, 10)
    set_pars(event, 0, 0)
    assert rows(ada, event) == [("ada", 1, 1, 50, 10)]
    Attempt.objects.update(score=-10)  # with nothing to tell a process so

    close(clock)

    assert rows(ada, event) == [("ada", 1, 1, 0, -10)]
