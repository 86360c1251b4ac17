"""A game is decided, and audited, by the policy that it was opened under."""

import pytest

from games.audit.checker import AuditFailure, audit_log
from games.engine.events import chained
from games.engine.policy import POLICIES
from tests.engine.table import GAME_ID, Table, types


def audit(table):
    return audit_log(GAME_ID, chained(GAME_ID, table.events), must_be_over=False)


def test_the_released_policy_has_not_changed():
    day = 86_400_000
    assert POLICIES[1] == (2, 10, 1000, day, 30 * day, 60 * day, 300_000)


def test_old_and_new_games_each_keep_their_own(monkeypatch):
    monkeypatch.setitem(POLICIES, 2, POLICIES[1]._replace(timeouts_until_away=1))
    old, new = (Table(turn_seconds=30, policy_version=version) for version in (1, 2))

    assert ["seat_away" in types(table.wait()) for table in (old, new)] == [False, True]
    assert [audit(table).state for table in (old, new)] == [old.state, new.state]

    monkeypatch.delitem(POLICIES, 2)
    with pytest.raises(AuditFailure, match="policy_version is unknown"):
        audit(new)
