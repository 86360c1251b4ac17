from functools import partial

import pytest

from games import hooks
from games.repair import audit
from tests.features.leagues.night import Night


@pytest.fixture
def night(ada, club):
    """Makes leagues in Ada's club. Whatever a test does to them, they must pass the audit."""
    yield partial(Night, ada, club)
    assert audit.audit_features([]) == []


@pytest.fixture
def heard(monkeypatch):
    """What webhooks would be told of leagues, as kind and data."""
    told = []

    class Ear(hooks.Listener):
        def hear(self, kind, data):
            if kind.startswith("league.") and kind in hooks.PUBLISHED:
                told.append((kind, data))

    monkeypatch.setattr(hooks, "REGISTERED", [*hooks.REGISTERED, Ear()])
    return told
