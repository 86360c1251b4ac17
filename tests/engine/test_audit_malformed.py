"""Broken chains and malformed logs: always AuditFailure, at the right place, with no secret."""

import re
from copy import deepcopy
from functools import reduce
from random import Random

import pytest

from games.audit.checker import audit_log
from games.engine.cards import ALL_CARDS
from games.engine.commands import MakeBid
from games.engine.events import chain_hash
from games.engine.rules import Bid
from tests.engine.forger import failure_of, first, log_of, resealed
from tests.engine.table import GAME_ID, Table

SECRET = re.compile(rf"\b({'|'.join(ALL_CARDS)})\b|[0-9a-f]{{32}}")
JUNK = [None, True, 1.0, -1, 10**30, float("nan"), "", "AS", "e" * 65, ["AS"], {}, {"AS": "KS"}]


def test_an_edit_without_new_hashes_breaks_the_chain_at_that_event():
    table = Table(turn_seconds=30, dealer="north")
    table.until(lambda state: state.paused, Table.wait).do(MakeBid("south", Bid(3)))
    log = table.record()["events"]
    for index, event in enumerate(log):
        failure = failure_of([*log[:index], event | {"data": {}}, *log[index + 1 :]])
        assert (failure.seq, failure.reason[:8]) == (event["seq"], "The hash")


def test_a_wrong_event_is_named_before_the_break_that_follows_it():
    log = resealed(log_of("jokers"))
    played = first(log, "card_played")
    played["data"]["card"] = "BJ"
    del played["hash"]
    played["hash"] = chain_hash(log[played["seq"] - 2]["hash"], played)
    assert failure_of(log).seq == played["seq"]


def test_a_gap_in_the_sequence():
    log = resealed(log_of("standard"))
    del log[30]
    assert str(failure_of(log)).startswith("seq 31: The sequence is broken")


def test_the_chain_starts_from_the_games_id():
    assert failure_of(log_of("standard"), game_id=GAME_ID).seq == 1


@pytest.mark.parametrize("log", [None, 7, "events", [], {}, [None], [[]], [{}]])
def test_what_is_no_log(log):
    assert failure_of(log, must_be_over=False).seq == 1


@pytest.mark.parametrize("game_id", [None, 7, "\ud800"])
def test_what_is_no_game_id(game_id):
    assert failure_of(log_of("abandoned"), game_id=game_id).seq == 1


def test_what_is_not_json():
    circular = {}
    circular["self"] = circular
    deep = reduce(lambda inner, _: [inner], range(100_000), [])
    for data in (circular, {"seat": deep}, {"seat": {1, 2}}, {"seat": "\ud800"}, {1: 1, "seat": 2}):
        log = resealed(log_of("abandoned"))
        log[1]["data"] = data
        assert str(failure_of(log)) == "seq 2: The event cannot be written as canonical JSON."


@pytest.mark.parametrize(
    "at",
    [
        "2026-01-31T19:04:05.123+00:00",
        "2026-01-31T19:04:05Z",
        "2026-02-30T19:04:05.123Z",
        "0000-01-01T00:00:00.000Z",
        "1969-12-31T23:59:59.999Z",
    ],
)
def test_what_is_no_time(at):
    log = log_of("abandoned")
    log[0]["at"] = at
    assert failure_of(resealed(log)).seq == 1


def test_a_respelt_time_is_not_blamed_on_the_hash():
    log = resealed(log_of("abandoned"))
    log[0]["at"] = log[0]["at"].replace("Z", "+00:00")
    assert "at must be a time like" in failure_of(log).reason


def test_the_last_time_on_the_calendar():
    log = log_of("abandoned")
    log[-1]["at"] = "9999-12-31T23:59:59.999Z"
    assert audit_log(GAME_ID, resealed(log), must_be_over=True).state.over


def fields_of(value):
    """Every object within `value`, with each of its keys."""
    for key, inner in value.items():
        yield value, key
        if isinstance(inner, dict):
            yield from fields_of(inner)


def damaged(event, rng):
    """Copies of `event` with each field in turn removed, joined by another, or made junk."""
    event = deepcopy({name: event[name] for name in ("type", "at", "data")})
    for holder, key in list(fields_of(event)):
        kept = holder.pop(key)
        yield event
        for junk in rng.sample(JUNK, 3):
            holder[key] = junk
            if repr(junk) != repr(kept) and (key, junk) not in STILL_VALID:
                yield event
        holder[key] = kept
        holder["AS"] = kept
        yield event
        del holder["AS"]


# These make a different event, but not one that is wrong in itself.
STILL_VALID = [(option, True) for option in ("deuces", "jokers", "blind_nil", "blind")]
STILL_VALID += [("turn_seconds", None), ("card", "AS")]


@pytest.mark.parametrize("name", ["standard", "both", "abandoned"])
@pytest.mark.slow
def test_damage_to_any_field_is_caught_at_its_event_and_no_secret_is_quoted(name):
    log, rng = log_of(name), Random(name)
    for type in sorted({event["type"] for event in log}):
        seq = first(log, type)["seq"]
        for event in damaged(log[seq - 1], rng):
            failure = failure_of(resealed([*log[: seq - 1], event, *log[seq : seq + 4]]))
            assert failure.seq == seq, (event, failure)
            assert not SECRET.search(failure.reason)


@pytest.mark.parametrize("seed", range(4))
def test_events_dropped_repeated_or_swapped_never_pass_or_quote_a_secret(seed):
    log, rng = log_of("both"), Random(seed)
    for _ in range(25):
        one, other = sorted(rng.sample(range(len(log)), 2))
        swapped = [*log[:one], log[other], *log[one + 1 : other], log[one], *log[other + 1 :]]
        for forged in (log[:one] + log[other:], log[:other] + log[one:], swapped):
            failure = failure_of(resealed(forged))
            assert failure.seq > one
            assert not SECRET.search(failure.reason)
