from types import SimpleNamespace
from uuid import UUID

import pytest

from games import notify


@pytest.fixture
def told(monkeypatch, settings):
    """What is sent after commits: hints for streams, and tasks. No worker gets them."""
    told = SimpleNamespace(hints=[], tasks=[])

    def queue_step(game_id, turn, *, delay=0, **more):
        told.tasks.append(SimpleNamespace(game=UUID(str(game_id)), turn=turn, delay=delay))
        return True

    settings.REDIS_URL = ""
    monkeypatch.setattr(notify, "queue_step", queue_step)
    monkeypatch.setattr(notify, "local_listeners", [told.hints.append])
    return told
