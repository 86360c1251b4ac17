"""A short chaos run, and proof that its checks can fail."""

import pytest

from benchmarks.chaos import promises
from benchmarks.chaos.players import Acknowledged, Exchange
from benchmarks.chaos.promises import Outage, Stored
from benchmarks.chaos.queueing import tickets_were_kept
from benchmarks.chaos.run import Plan, run
from benchmarks.chaos.webhooks import endings_were_told
from tests.ops.manual import needs_postgres
from tests.support.receiver import Delivery

MOVE = {"turn": 1, "seat": "south", "tricks": 3, "by": "player"}
TOLD = Acknowledged(MOVE, 5, "hash")


@needs_postgres
@pytest.mark.slow
def test_a_few_tables_keep_every_promise_until_an_outage_is_hidden_from_the_service(tmp_path):
    real = ("stop-web", "kill-workers", "freeze-redis", "crash-postgres", "kill-everything")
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
    message = {"type": "game.ended", "data": {"game": game, "log_hash": digest}}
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
