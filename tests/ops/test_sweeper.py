"""The sweeper's rounds."""

import threading

import pytest
from django.db import OperationalError

from games import notify
from games.services import schedule, sweeper
from games.services.changes import LEASE_MILLIS
from tests.support.play import game_id, run_bots
from tests.support.quick import state_of


@pytest.fixture
def overdue(ada, clock):
    games = [ada.solo(turn_seconds=5) for _ in range(3)]
    for game in games:
        run_bots(game)
    clock.advance(seconds=6)
    return games


@pytest.fixture
def queued(monkeypatch):
    queued = []
    monkeypatch.setattr(notify, "queue_step", lambda game, *_, **__: not queued.append(game))
    return queued


def test_an_overdue_game_is_queued_once_for_each_lease(overdue, queued, clock):
    sweeper.sweep_games()
    sweeper.sweep_games()
    assert sorted(queued) == sorted(map(game_id, overdue))

    clock.advance(milliseconds=LEASE_MILLIS)
    sweeper.sweep_games()
    assert len(queued) == 2 * len(overdue)


def test_a_queue_that_nobody_reads_stops_growing(overdue, queued, clock, monkeypatch):
    monkeypatch.setattr(notify, "backlog", lambda: len(queued))
    monkeypatch.setattr(sweeper, "BACKLOG", 6)

    for _ in range(5):
        sweeper.sweep_games()
        clock.advance(milliseconds=LEASE_MILLIS)

    assert len(queued) == 6


def test_the_backlog_is_what_waits_in_redis(overdue, settings):
    before = notify.backlog()

    sweeper.sweep_games()

    assert notify.backlog() - before == (len(overdue) if settings.REDIS_URL else 0)


def test_with_no_broker_it_plays_itself_and_a_bad_game_holds_up_no_other(overdue, monkeypatch):
    before = [state_of(game).version for game in overdue]
    step = schedule.step
    monkeypatch.setattr(notify, "queue_step", lambda *_, **__: False)
    monkeypatch.setattr(
        schedule,
        "step",
        lambda game, turn: 1 / 0 if game == game_id(overdue[0]) else step(game, turn),
    )

    sweeper.sweep_games()

    moved = [state_of(game).version > was for game, was in zip(overdue, before, strict=True)]
    assert moved == [False, True, True]


def test_it_outlives_errors_and_reports_only_the_sweeps_that_finish(db, monkeypatch):
    errors, ticks, stop = [OperationalError(), ZeroDivisionError()], [], threading.Event()

    def sweep():
        if errors:
            raise errors.pop()

    monkeypatch.setattr(sweeper, "sweep_games", sweep)
    monkeypatch.setattr(stop, "wait", lambda seconds: bool(ticks))

    sweeper.run(stop, on_tick=lambda: ticks.append(len(errors)))

    assert ticks == [0]
