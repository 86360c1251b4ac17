"""Edit a log as someone would who can recompute its hashes."""

import pytest

from games.audit.checker import AuditFailure, audit_log
from games.engine.events import chain_hash
from tests.engine.table import GAME_ID
from tests.golden.records import load


def log_of(name):
    return load(name)["events"]


def first(log, type, **data):
    return next(e for e in log if e["type"] == type and data.items() <= e["data"].items())


def resealed(log):
    """`log` numbered and chained afresh, under GAME_ID."""
    sealed, last_hash = [], GAME_ID
    for seq, event in enumerate(log, start=1):
        body = {name: value for name, value in event.items() if name != "hash"} | {"seq": seq}
        last_hash = chain_hash(last_hash, body)
        sealed.append(body | {"hash": last_hash})
    return sealed


def failure_of(log, *, game_id=GAME_ID, must_be_over=True):
    with pytest.raises(AuditFailure) as raised:
        audit_log(game_id, log, must_be_over=must_be_over)
    return raised.value


def assert_caught(log, seq, words):
    failure = failure_of(resealed(log))
    assert failure.seq == seq, failure
    assert words in failure.reason
