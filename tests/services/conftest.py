from types import SimpleNamespace

import pytest

from games import notify
from games.scheduling import tasks


@pytest.fixture
def told(monkeypatch, settings):
    """What is sent: changes for streams, and each task's games. No worker gets them."""
    told = SimpleNamespace(changes=[], tasks=[])
    settings.REDIS_URL = ""
    monkeypatch.setattr(tasks, "queue_due", lambda games, at: not told.tasks.append(list(games)))
    monkeypatch.setattr(notify, "local_listeners", [told.changes.append])
    return told
