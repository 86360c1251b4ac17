"""What the sweeper sends, when, and in what batches."""

import logging
import threading
from collections import Counter

import pytest
from django.db import IntegrityError, OperationalError, connection

from common.jobs.leader import Leader
from games.scheduling import schedule, sweeper, tasks
from games.scheduling.sweeper import PLANNING, PLAYING, RESEND, Sweeper
from games.store import results
from tests.admin.tables import play_on
from tests.support.logs import moves_of, row_of
from tests.support.play import eventually, game_id, run_bots, service_was_up
from tests.support.queries import recorded_queries
from tests.support.quick import state_of, to_bid
from tests.support.timing import MILLISECOND, deadline_of

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def due(clock):
    def open_tables(host, count, **settings):
        """Games in which West, a bot, is overdue."""
        games = [host.solo(**settings) for _ in range(count)]
        for game in games:
            play_on(game, to_bid("west"))
        clock.advance(seconds=1)
        return games

    return open_tables


@pytest.fixture
def sweep(told):
    one = Sweeper()

    def sweep():
        told.tasks.clear()
        one.sweep()
        return list(told.tasks)

    return sweep


def ids(games):
    return sorted(map(game_id, games))


def test_due_games_share_a_task_which_reads_commits_and_publishes_once(ada, due, sweep, told):
    games = due(ada, 5)
    before = [state_of(game).version for game in games]
    (task,) = sweep()
    told.changes.clear()

    with recorded_queries() as queries:
        schedule.play_due(task)

    assert sorted(task) == ids(games)
    assert all(state_of(game).version > was for game, was in zip(games, before, strict=True))
    assert sum(query.startswith("SELECT") for query in queries) == 1
    assert len(queries) == (2 if connection.vendor == "postgresql" else 1 + 2 * len(games))
    assert len(told.changes) == 1


def test_a_request_queues_nothing(ada, told):
    game = ada.solo()
    run_bots(game)
    ada.post(f"{game}/bids", tricks=3)

    assert told.tasks == []


def test_a_lost_task_is_replaced_until_one_gets_through(ada, due, sweep, clock):
    (game,) = due(ada, 1)

    for _ in range(2):
        assert sweep() == [ids([game])]
        assert sweep() == [], "The task that was just sent gets time to run."
        clock.moment += RESEND

    schedule.play_due(ids([game]))
    assert sweep() == []


def test_a_game_that_changes_is_sent_again_at_once(ada, due, sweep):
    (game,) = due(ada, 1)
    sweep()
    ada.post(f"{game}/cut", text="a")

    assert sweep() == [ids([game])]


def test_a_clock_is_found_as_it_runs_out_and_a_game_that_is_over_never(ada, clock, sweep):
    game = ada.solo(turn_seconds=30)
    run_bots(game)
    deadline = deadline_of(ada.get(game))

    for moment, sent in ((deadline - MILLISECOND, []), (deadline, [ids([game])])):
        clock.moment = moment
        service_was_up()
        assert sweep() == sent
    ada.post(f"{game}/leave")
    clock.advance(days=400)
    assert sweep() == []


@pytest.mark.parametrize(("level", "work"), [("casual", PLAYING), ("expert", PLANNING)])
def test_one_account_cannot_crowd_out_another(ada, bo, due, sweep, level, work):
    crowd = due(ada, work.an_account + 3, bot_level=level)
    (later,) = due(bo, 1, bot_level=level)

    sent = [game for task in sweep() for game in task]

    assert Counter(game in ids(crowd) for game in sent) == {True: work.an_account, False: 1}
    assert game_id(later) in sent
    assert sweep() == []
    ada.post(f"/games/{sent[0]}/leave")
    assert [len(task) for task in sweep()] == [1]


def test_thinking_goes_in_small_tasks_after_the_moves_that_are_ready(nobody, ada, due, sweep):
    for _ in range(PLANNING.in_a_task + 1):
        due(nobody.guest("Eve"), 1, bot_level="expert")
    ready = due(ada, 2)

    first, *thinking = sweep()

    assert sorted(first) == ids(ready)
    assert [len(task) for task in thinking] == [PLANNING.in_a_task, 1]


def test_a_queue_that_nobody_reads_stops_growing(ada, due, sweep, clock, monkeypatch):
    due(ada, 3)
    waiting = []
    monkeypatch.setattr(tasks, "backlog", lambda: len(waiting))
    monkeypatch.setattr(sweeper, "BACKLOG", 2)

    for _ in range(5):
        waiting += sweep()
        clock.moment += RESEND

    assert len(waiting) == 2


def test_the_backlog_is_what_waits_in_redis(ada, due, settings):
    due(ada, 3)
    before = tasks.backlog()

    Sweeper().sweep()

    assert tasks.backlog() - before == bool(settings.REDIS_URL)


@pytest.mark.parametrize("failing", ["thinking", "the commit"])
def test_with_no_broker_it_plays_itself_and_a_bad_game_holds_up_no_other(
    ada, due, monkeypatch, caplog, clock, failing
):
    games = due(ada, 3)
    broken, before = game_id(games[1]), [len(moves_of(game)) for game in games]
    think, save = schedule.think, schedule.save

    def save_or_raise(tables, plans):
        if broken in [table.game.pk for table in tables]:
            raise IntegrityError
        return save(tables, plans)

    if failing == "thinking":
        monkeypatch.setattr(
            schedule, "think", lambda pk, state, **_: think(pk, pk != broken and state)
        )
    else:
        monkeypatch.setattr(schedule, "save", save_or_raise)
    monkeypatch.setattr(tasks, "queue_due", lambda *task: False)

    Sweeper().sweep()

    moved = [len(moves_of(game)) > was for game, was in zip(games, before, strict=True)]
    assert moved == [True, False, True]
    errors = [record for record in caplog.records if record.levelno == logging.ERROR]
    assert [record.game for record in errors] == [str(broken)]
    assert row_of(games[1]).get().sweep_at > clock.moment
    assert not results.after()


def test_it_outlives_errors_and_reports_only_the_sweeps_that_finish(monkeypatch):
    errors, ticks, stop = [OperationalError(), ZeroDivisionError()], [], threading.Event()

    def sweep(self):
        if errors:
            raise errors.pop()
        return 0

    monkeypatch.setattr(Sweeper, "sweep", sweep)
    monkeypatch.setattr(stop, "wait", lambda seconds: bool(ticks))

    sweeper.run(stop, on_turn=lambda: ticks.append(len(errors)))

    assert ticks == [0]


def test_with_redis_one_leads_until_it_stops_and_without_it_all_do(settings):
    first, second = Leader("test"), Leader("test")

    assert (first.leads(), second.leads()) == (True, not settings.REDIS_URL)
    assert eventually(second.leads)
    if settings.REDIS_URL:
        assert not first.leads()
