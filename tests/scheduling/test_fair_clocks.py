"""Nobody is timed out for time in which the service could not have taken their move."""

from datetime import timedelta
from uuid import UUID

import pytest

from common.db import outages
from games.play import changes
from games.repair.audit import audit_game
from games.scheduling import schedule, tasks, uptime
from games.scheduling.sweeper import Sweeper
from tests.admin.tables import play_on
from tests.support.logs import row_of, stored
from tests.support.play import game_id, run_bots, work
from tests.support.quick import to_bid
from tests.support.timing import MILLISECOND, deadline_of

SECOND = timedelta(seconds=1)


@pytest.fixture
def waiting_for_south(ada, clock):
    def open_table(seconds):
        uptime.report()
        game = ada.solo(turn_seconds=seconds)
        play_on(game, to_bid("south"))
        return game, deadline_of(ada.get(game))

    return open_table


def run_until(clock, moment, down=lambda now: False):
    """Let time pass, with a web process that reports unless it is down."""
    while clock.moment < moment:
        clock.moment = min(moment, clock.moment + SECOND)
        if not down(clock.moment):
            uptime.report()


def what_happens(game):
    before = stored(game).count()
    schedule.play_due([game_id(game)])
    return [each.data.get("by", each.type) for each in stored(game)[before:] if "turn" in each.data]


@pytest.mark.parametrize(
    ("seconds", "outage", "outcome"),
    [
        (30, (0, 0), "timeout"),
        (30, (25, 11), "timeout"),
        (30, (25, 9), "clock_restarted"),
        (30, (5, 2), "clock_restarted"),
        (30, (4, 3), "timeout"),
        (6, (6, 1), "clock_restarted"),
        (2, (0, 0), "timeout"),
    ],
)
def test_the_outcome_at_the_deadline(waiting_for_south, clock, seconds, outage, outcome):
    """`outage` is from so many seconds before the deadline until so many."""
    game, deadline = waiting_for_south(seconds)
    start, end = (deadline - before * SECOND for before in outage)

    run_until(clock, deadline, lambda now: start < now < end)

    assert what_happens(game)[0] == outcome
    assert audit_game(game_id(game)).ok


def test_in_an_outage_nothing_happens_and_after_it_the_clock_is_whole(
    ada, waiting_for_south, clock, told
):
    game, deadline = waiting_for_south(2)
    run_until(clock, deadline - SECOND)
    for late in (0, 1, 14):
        clock.moment = deadline + late * SECOND
        Sweeper().sweep()
        assert (what_happens(game), told.tasks) == ([], [])

    uptime.report()

    assert what_happens(game) == ["clock_restarted"]
    view = ada.get(game)
    assert deadline_of(view) == clock.moment + 2 * SECOND
    last = ada.all_of(f"{game}/events")[-1]
    assert last["data"] == {"turn": view["turn"]["number"], "seat": "south"}
    run_until(clock, deadline_of(view) - MILLISECOND)
    assert what_happens(game) == []
    run_until(clock, deadline_of(view))
    assert what_happens(game)[0] == "timeout"
    assert audit_game(game_id(game)).ok


def test_a_late_worker_does_not_time_out_during_an_outage(waiting_for_south, clock):
    game, deadline = waiting_for_south(30)
    run_until(clock, deadline + SECOND)
    clock.advance(seconds=5)

    assert what_happens(game) == []


def test_the_next_report_comes_just_after_the_next_deadline(waiting_for_south, clock):
    _, deadline = waiting_for_south(30)
    assert uptime.report() == pytest.approx(1, abs=0.01)

    clock.moment = deadline - 0.4 * SECOND

    assert 0.4 < uptime.report() < 0.41


@pytest.mark.django_db(transaction=True)
def test_a_clock_runs_from_the_commit_that_starts_it(ada, clock, monkeypatch):
    game = ada.solo(turn_seconds=5)
    play_on(game, lambda state: state.to_move == "east")
    append = changes.append

    def append_after_waiting_for_a_lock(*tables, **more):
        monkeypatch.setattr(changes, "append", append)
        clock.advance(seconds=7)
        return append(*tables, **more)

    monkeypatch.setattr(changes, "append", append_after_waiting_for_a_lock)
    work(game)

    assert deadline_of(ada.get(game)) == clock.moment + 5 * SECOND
    assert stored(game).last().type == "clock_restarted"
    assert audit_game(game_id(game)).ok


def test_a_full_disk_that_one_process_meets_counts_for_all(
    waiting_for_south, clock, monkeypatch, client
):
    game, deadline = waiting_for_south(30)
    run_until(clock, deadline - 2 * SECOND)
    with monkeypatch.context() as that_process:
        that_process.setattr(outages, "disk_failed_at", clock.moment)
        uptime.share_disk_failure()

    run_until(clock, deadline)

    assert what_happens(game) == ["clock_restarted"]
    assert client.get("/readyz").status_code == 503
    clock.advance(seconds=outages.REMEMBER_SECONDS)
    assert client.get("/readyz").status_code == 200


def test_a_report_from_the_future_holds_up_no_timeout(waiting_for_south, clock):
    clock.advance(hours=1)
    uptime.report()
    clock.advance(hours=-1)
    game, deadline = waiting_for_south(30)

    run_until(clock, deadline)

    assert what_happens(game)[0] == "timeout"


@pytest.mark.parametrize("mode", ["solo", "table"])
def test_outages_are_added_to_the_wait_before_a_game_is_abandoned(ada, clock, mode):
    uptime.report()
    game = ada.solo(mode=mode)
    run_bots(game)
    clock.advance(seconds=1)
    uptime.report()
    end = row_of(game).get().due_at + timedelta(days=31, hours=1)
    for outage in (timedelta(days=31), timedelta(hours=1)):
        clock.moment += outage
        schedule.play_due([game_id(game)])
        uptime.report()
        schedule.play_due([game_id(game)])
    assert row_of(game).get().sweep_at == end

    clock.moment = end - MILLISECOND
    assert not work(game)
    clock.moment = end
    assert work(game)
    assert ada.get(game)["status"] == "abandoned"
    assert audit_game(game_id(game)).ok


def test_after_a_month_of_outage_bots_and_clocks_carry_on(ada, waiting_for_south, clock):
    game, _ = waiting_for_south(5)
    clock.advance(days=31)
    uptime.report()

    assert what_happens(game) == ["clock_restarted"]
    run_until(clock, deadline_of(ada.get(game)))
    assert what_happens(game)[0] == "timeout"
    run_bots(game)
    assert ada.get(game)["turn"]["seat"] == "south"
    assert audit_game(game_id(game)).ok


def another_web_process_reports():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(uptime, "_this_process", UUID(int=2))
        uptime.report()


def test_a_timeout_waits_for_every_web_process(waiting_for_south, clock, monkeypatch):
    game, deadline = waiting_for_south(5)
    monkeypatch.setattr(tasks, "queue_due", lambda games, at: True)
    run_until(clock, deadline - SECOND)
    another_web_process_reports()
    run_until(clock, deadline)

    assert (Sweeper().sweep(), what_happens(game)) == (0, [])

    another_web_process_reports()
    assert (Sweeper().sweep(), what_happens(game)[0]) == (1, "timeout")


@pytest.mark.parametrize("comes_back", [False, True])
def test_one_web_process_that_falls_silent_is_an_outage(waiting_for_south, clock, comes_back):
    """Its players hang until the proxy gives up on it, though the other process is well."""
    game, deadline = waiting_for_south(30)
    run_until(clock, deadline - 2 * SECOND)
    another_web_process_reports()
    run_until(clock, deadline + 2 * SECOND)
    assert what_happens(game) == []

    if comes_back:
        another_web_process_reports()
    else:
        run_until(clock, deadline + uptime.GIVEN_UP)
    assert what_happens(game) == ["clock_restarted"]

    if not comes_back:
        run_until(clock, clock.moment + 30 * SECOND)
        assert what_happens(game)[0] == "timeout"
