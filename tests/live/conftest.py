import json
import sys
from pathlib import Path
from uuid import uuid4

import pytest

from tests.support.server import Server

WAITS = {
    "heartbeat": "games.live.feed.HEARTBEAT_SECONDS",
    "poll": "games.live.hub.POLL_SECONDS",
    "stalled": "games.live.asgi.STALLED_SECONDS",
    "unread": "spades_api.processes.running.UNREAD_SECONDS",
}


def tuned(**waits):
    changes = json.dumps({WAITS[name]: seconds for name, seconds in waits.items()})
    return [sys.executable, Path(__file__).with_name("tuned.py"), changes]


@pytest.fixture(scope="package")
def pushing(tmp_path_factory):
    """A server that never polls, so whatever a stream carries was pushed to it."""
    program = tuned(poll=3600, unread=3)
    with Server(tmp_path_factory.mktemp("pushing"), program) as server:
        yield server


@pytest.fixture(scope="package")
def hurried(tmp_path_factory):
    """A server with its limits on, whose heartbeats, polls and invites take moments."""
    program = tuned(heartbeat=0.2, poll=0.1, stalled=0.5)
    settings = {
        "SPADES_RATE_LIMITS": "on",
        "SPADES_INVITE_SECONDS": 1,
        "SPADES_METRICS_TOKEN": uuid4().hex,
    }
    with Server(tmp_path_factory.mktemp("hurried"), program, **settings) as server:
        yield server


@pytest.fixture
def nobody(pushing):
    """With this, Ada, Bo, Cy and their club are on a real server."""
    return pushing.nobody
