"""A short chaos run, and proof that its checks can fail."""

import pytest

from benchmarks.chaos import promises
from benchmarks.chaos.followers import stream_was_true
from benchmarks.chaos.held_lock import held_moves_were_refused, nothing_piled_up
from benchmarks.chaos.players import Acknowledged, Exchange
from benchmarks.chaos.promises import Outage, Stored
from benchmarks.chaos.queueing import tickets_were_kept
from benchmarks.chaos.run import Plan, run
from benchmarks.chaos.tournament import standings_are_true
from benchmarks.chaos.webhooks import endings_were_told
from benchmarks.chaos.wrong_clock import clocks_ran_out, times_were_true
from tests.ops.manual import needs_postgres
from tests.support.receiver import Delivery

MOVE = {"turn": 1, "seat": "south", "tricks": 3, "by": "player"}
TOLD = Acknowledged(MOVE, 5, "hash")


@needs_postgres
@pytest.mark.slow
def test_a_few_tables_keep_every_promise_until_an_outage_is_hidden_from_the_service(tmp_path):
    real = (
        *("clock-ahead", "stop-web", "kill-workers"),
        *("freeze-redis", "crash-postgres", "kill-everything"),
    )
    plan = Plan(6, ("hide-outage", *real), pace="fast", dead_seconds=0.5, down_seconds=3)

    broken = run(plan, tmp_path)

    assert [each for each in broken if not each.startswith("hide-outage: ")] == []
    assert any("with no way to move" in each for each in broken)


def stored(move=MOVE, digest="hash"):
    return Stored(5, "bid_made", 0, move, digest)


@pytest.mark.parametrize(
    ("told", "log", "kept"),
    [
        ([TOLD], [stored()], True),
        ([TOLD], [], False),
        ([TOLD], [stored(MOVE | {"tricks": 2})], False),
        ([TOLD], [stored(digest="made again later")], False),
        ([TOLD], [stored(), stored()], False),
        ([TOLD, TOLD], [stored()], False),
        ([], [stored()], False),
    ],
)
def test_a_move_that_was_lost_changed_or_repeated_is_noticed(told, log, kept):
    assert (not list(promises.moves_are_kept(told, log))) == kept


@pytest.mark.parametrize(
    ("ids", "games", "kept"),
    [
        ("abcd", "gggg", True),
        ("abcd", "ghgh", True),
        ("xbcd", "gggg", False),
        ("abcd", "gghh", False),
        ("abcd", ["g", None, "g", None], False),
    ],
)
def test_a_ticket_that_was_lost_or_left_waiting_is_noticed(ids, games, kept):
    latest = [{"id": one, "game": game, "status": ""} for one, game in zip(ids, games, strict=True)]

    assert (not list(tickets_were_kept(list("abcd"), latest))) == kept


def ended(game="over", digest="hash", message_id="1", answer=204):
    data = {"game": game, "log_hash": digest}
    message = {"type": "game.ended", "timestamp": "1970-01-01T00:00:15Z", "data": data}
    return Delivery("/", {"webhook-id": message_id}, message, answer)


@pytest.mark.once
@pytest.mark.parametrize(
    ("deliveries", "right"),
    [
        ([ended(answer=500), ended(), ended()], True),
        ([], False),
        ([ended(answer="hang")], False),
        ([ended(digest="another")], False),
        ([ended(), ended(message_id="2")], False),
        ([ended(), ended("in play", message_id="2")], False),
        ([ended(), ended()._replace(message=None)], False),
    ],
)
def test_an_ending_that_was_not_told_or_wrongly_told_is_noticed(deliveries, right):
    logs = {"over": [Stored(9, "game_abandoned", 0, {}, "hash")], "in play": [stored()]}

    assert (not list(endings_were_told(logs, deliveries))) == right


def test_a_stall_counts_from_when_the_parts_are_back_until_the_next_fault():
    outages = [Outage("one", None, struck=10, back=30), Outage("two", None, struck=50, back=60)]

    assert promises.stalls([9, 31, 43, 45, 62], outages) == {"one": 12, "two": 2}


@pytest.mark.parametrize(
    ("down", "ready", "status", "retry_after", "seconds", "right"),
    [
        ("redis", 200, 200, False, 0.3, True),
        ("redis", 200, 200, False, 5, False),
        ("redis", 200, 503, True, 0.3, False),
        ("redis", 503, 200, False, 0.3, False),
        ("database", 503, 503, True, 0.3, True),
        ("database", 503, 503, False, 0.3, False),
        ("database", 503, 500, True, 0.3, False),
        ("database", 503, 503, True, 5, False),
        ("database", 200, 503, True, 0.3, False),
        ("frozen database", 503, 503, True, 7, True),
        ("frozen database", 503, 503, True, 11, False),
        ("frozen database", 503, None, False, 7, False),
    ],
)
def test_a_slow_or_wrong_answer_is_noticed(down, ready, status, retry_after, seconds, right):
    outage = Outage("fault", down, playing=1, on=0, off=20, readiness={ready}, health={200})
    exchange = Exchange(1, seconds, True, status, retry_after)

    assert (not list(promises.answers_were_right(outage, [exchange]))) == right


@pytest.mark.parametrize(
    ("read", "move", "health", "right"),
    [(200, 503, 200, True), (503, 503, 200, False), (200, 200, 200, False), (200, 503, 503, False)],
)
def test_without_writes_only_moves_may_fail(read, move, health, right):
    outage = Outage("fault", "writes", playing=1, on=0, off=10, readiness={503}, health={health})
    exchanges = [Exchange(1, 0.1, False, read, read == 503), Exchange(1, 0.1, True, move, True)]

    assert (not list(promises.answers_were_right(outage, exchanges))) == right


@pytest.mark.parametrize(
    ("clock", "on", "off", "restarted", "timed_out", "fair"),
    [
        (6, 101, 108, None, 108, False),  # it ran out during the outage
        (6, 101, 108, 108, 114, True),
        (6, 101, 108, 107, 113, False),  # restarted too soon
        (6, 97, 101, None, 106, False),  # a short clock is owed in full
        (6, 101, 103, None, 106, True),  # too brief to be noticed
        (6, 107, 115, None, 115, True),  # it had run out before
        (30, 101, 119, None, 130, True),  # the last ten seconds were whole
        (30, 101, 121, None, 130, False),
    ],
)
def test_a_timeout_for_time_without_a_way_to_move_is_noticed(
    clock, on, off, restarted, timed_out, fair
):
    log = [
        Stored(1, "game_created", 0, {"turn_seconds": clock}, ""),
        Stored(2, "bid_made", 100, MOVE, ""),
        *([Stored(3, "clock_restarted", restarted, {}, "")] if restarted else []),
        Stored(4, "bid_made", timed_out, {"turn": 2, "seat": "west", "by": "timeout"}, ""),
    ]
    outage = Outage("fault", "web", blocks_moves=True, on=on, off=off)

    assert (not list(promises.clocks_were_fair(log, outage))) == fair


GOING_BACK = Outage("restore", None, True, kept_until=10, lost_from=11, on=16, off=20)


@pytest.mark.parametrize(("at", "excused"), [(9, False), (10, True), (19, True), (21, False)])
def test_only_a_move_after_the_cut_may_be_lost(at, excused):
    kept = promises.to_be_kept([TOLD._replace(at=at)], [], [GOING_BACK])

    assert (not list(promises.moves_are_kept(kept, []))) == excused


@pytest.mark.parametrize(("kept_until", "excused"), [(10, True), (16, False)])
def test_only_an_ending_after_the_cut_may_be_taken_back(kept_until, excused):
    outage = Outage("restore", None, kept_until=kept_until, off=20)

    assert (not list(endings_were_told({"over": [stored()]}, [ended()], [outage]))) == excused


def test_a_clock_that_ran_while_moves_were_being_lost_is_unfair():
    log = [
        Stored(1, "game_created", 0, {"turn_seconds": 6}, ""),
        Stored(2, "bid_made", 9, MOVE, ""),
        Stored(3, "bid_made", 20, {"turn": 2, "seat": "west", "by": "timeout"}, ""),
    ]

    assert list(promises.clocks_were_fair(log, GOING_BACK))


FIRST, SECOND, LOST = (1, "game_created", 1), (2, "bid_made", 2), (2, "bid_made", 1.5)


@pytest.mark.parametrize(
    ("events", "dropped", "right"),
    [
        ([FIRST, SECOND], [], True),
        ([FIRST, SECOND], [[FIRST, LOST]], True),
        ([FIRST, LOST], [], False),
        ([FIRST], [[FIRST, LOST]], False),
        ([FIRST, SECOND], [[FIRST]], False),
    ],
)
def test_a_stream_that_missed_a_reset_hung_or_reset_for_nothing_is_noticed(events, dropped, right):
    log = [Stored(*event, {}, "") for event in (FIRST, SECOND)]

    assert (not list(stream_was_true(events, dropped, log, back=5))) == right


@pytest.mark.parametrize(
    ("shown", "right"),
    [
        ({"a": (1, 75), "b": (0, 0), "c": (1, 0)}, True),
        ({"a": (1, 75), "b": (1, 0), "c": (0, 0)}, False),
        ({"a": (1, 100), "b": (0, 0), "c": (1, 0)}, False),
        ({}, False),
    ],
)
def test_standings_that_the_games_do_not_bear_out_are_noticed(shown, right):
    rows = [{"player": {"id": one}, "played": n, "percent": p} for one, (n, p) in shown.items()]

    assert (not list(standings_are_true(rows, {"a": 30, "b": None, "c": -10}, 30))) == right


@pytest.mark.parametrize(
    ("waits", "right"), [([[], [4.9]], True), ([[6, 1]], False), ([[11]], False)]
)
def test_backends_that_pile_up_behind_a_lock_are_noticed(waits, right):
    assert (not list(nothing_piled_up(waits, games=1))) == right


@pytest.mark.parametrize(
    ("status", "seconds", "right"), [(503, 5, True), (500, 5, False), (503, 11, False)]
)
def test_a_held_move_that_is_not_refused_in_time_is_noticed(status, seconds, right):
    outage = Outage("fault", "rows", on=0, off=20, only=frozenset(["held"]))
    exchanges = [Exchange(1, seconds, True, status, True, "held"), Exchange(1, 0, True, 200, False)]

    assert (not list(held_moves_were_refused(outage, exchanges))) == right


@pytest.mark.parametrize(("at", "right"), [(100.1, True), (96, False), (3700, False)])
def test_an_event_with_a_wrong_time_is_noticed(at, right):
    samples = [(100, {}), (100.25, {"game": 1})]

    assert (not list(times_were_true("game", [Stored(1, "", at, {}, "")], samples))) == right


@pytest.mark.parametrize(("between", "right"), [([stored()], True), ([], False)])
def test_a_clock_that_only_ever_restarts_is_noticed(between, right):
    restart = Stored(1, "clock_restarted", 5, {}, "")

    assert (not list(clocks_ran_out([restart, *between, restart], Outage("", "clock")))) == right
