"""A short chaos run, and proof that its checks can fail."""

import pytest

from benchmarks.chaos import promises
from benchmarks.chaos.players import Acknowledged, Exchange
from benchmarks.chaos.promises import Outage, Stored
from benchmarks.chaos.run import Plan, run
from tests.ops.manual import needs_postgres

MOVE = {"turn": 1, "seat": "south", "tricks": 3, "by": "player"}
TOLD = Acknowledged(MOVE, 5, "hash")


@needs_postgres
@pytest.mark.slow
def test_a_few_tables_keep_every_promise_through_the_faults(tmp_path):
    faults = ("kill-workers", "flush-redis", "freeze-redis", "crash-postgres", "kill-everything")

    assert run(Plan(6, faults, pace="fast", dead_seconds=0.5, down_seconds=3), tmp_path) == []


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
    ],
)
def test_a_slow_or_wrong_answer_is_noticed(down, ready, status, retry_after, seconds, right):
    outage = Outage("fault", down, playing=1, on=0, off=10, readiness={ready})
    exchange = Exchange(1, seconds, True, status, retry_after)

    assert (not list(promises.answers_were_right(outage, [exchange]))) == right
