import json
from dataclasses import replace
from datetime import timedelta
from random import Random
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.test import TransactionTestCase
from django.utils import timezone

from common import redis_link
from games import notify
from games.bots import levels
from games.engine.deal import RandomChance
from games.features.queue import matches
from games.scheduling import tasks
from spades_api.processes.running import spare_the_collector
from tests.support.boards import Dice
from tests.support.client import Caller
from tests.support.logs import triggers_lifted
from tests.support.mailbox import shared_mailbox
from tests.support.provider import shared_provider
from tests.support.server import ROOT, Server

#: Their tests touch no database.
PURE_FOLDERS = {ROOT / "tests" / name for name in ("bots", "engine", "golden")}
#: These use a database, but CI has no time to repeat them on PostgreSQL.
ON_ONE_DATABASE = {
    path
    for pattern in (
        *("admin/*.py", "features/ratings/*.py", "compat/test_schema.py", "test_readme.py"),
        *("ops/test_serve.py", "ops/test_simulation.py", "promises/test_no_leak.py"),
        *(f"api/test_{name}.py" for name in ("access", "advice", "clubs", "conventions")),
        *(f"api/test_{name}.py" for name in ("history", "house_rules", "invites", "schema")),
        *("api/test_table_actions.py", "promises/test_whole_game.py", "lobby/test_tables.py"),
    )
    for path in (ROOT / "tests").glob(pattern)
}
#: Their tests start processes.
SLOW_FOLDERS = {ROOT / "tests" / name for name in ("live", "ops")}


@pytest.hookimpl(tryfirst=True)  # before `-m` reads the marks
def pytest_collection_modifyitems(items):
    for item in items:
        in_a_browser = "browser" in item.fixturenames
        on_one = in_a_browser or item.path.parent in PURE_FOLDERS or item.path in ON_ONE_DATABASE
        if on_one and not item.get_closest_marker("twice"):
            item.add_marker("once")
        with_processes = "server" in item.fixturenames or item.path.parent in SLOW_FOLDERS
        if (in_a_browser or with_processes) and not item.get_closest_marker("smoke"):
            item.add_marker("slow")


@pytest.fixture(scope="session", autouse=True)
def _tidy_up():
    spare_the_collector()
    flush = TransactionTestCase._fixture_teardown

    def flush_the_log_too(case):
        with triggers_lifted():
            flush(case)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", flush_the_log_too)
        yield
    if settings.REDIS_URL:
        queue = settings.CELERY_TASK_DEFAULT_QUEUE
        redis_link.broker().client.delete(queue, f"_kombu.binding.{queue}")


@pytest.fixture
def seeded_play(request, monkeypatch):
    """Each test meets the same deals and bots' moves at every run, so luck cannot fail it."""
    rng = Random(request.node.nodeid)
    monkeypatch.setattr("games.store.table._CHANCE", RandomChance(rng))
    monkeypatch.setattr("games.play.tables.secrets", rng)
    monkeypatch.setattr("games.play.thinking.Random", lambda seed: Random(seed or rng.random()))


@pytest.fixture
def nobody(db, seeded_play):
    """A caller with no token, through Django's test client. No worker runs: see `support.play`."""
    return Caller.in_process()


@pytest.fixture
def ada(nobody):
    return nobody.guest("Ada")


@pytest.fixture
def bo(nobody):
    return nobody.guest("Bo")


@pytest.fixture
def cy(nobody):
    return nobody.guest("Cy")


@pytest.fixture
def outsider(nobody):
    return nobody.guest("Oz")


@pytest.fixture
def club(ada, bo, cy):
    """Ada's club, with Bo and Cy as plain members."""
    return ada.found_club(bo, cy)


class Clock:
    def __init__(self):
        self.moment = timezone.now().replace(microsecond=0)  # events count whole milliseconds

    def advance(self, **span):
        self.moment += timedelta(**span)


@pytest.fixture
def clock(monkeypatch):
    """Stops the service's time, for the test to move."""
    clock = Clock()
    monkeypatch.setattr(timezone, "now", lambda: clock.moment)
    return clock


@pytest.fixture
def casual_queue(monkeypatch):
    """The queue's games get bots that neither think nor pause."""
    quick = replace(matches.SETTINGS, bot_level="casual", pace="instant")
    monkeypatch.setattr(matches, "SETTINGS", quick)


@pytest.fixture
def dice_boards(monkeypatch):
    """Tournaments' boards get bots that neither compile nor take time to think."""
    quick = replace(levels.LEVELS["expert"], thinking_millis={})
    monkeypatch.setitem(levels.LEVELS, "expert", quick)
    monkeypatch.setattr(levels, "expert_for_points", Dice)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One real `spades-api serve` for the tests that do it no harm."""
    providers = {"SPADES_OIDC_PROVIDERS": json.dumps([shared_provider().entry])}
    settings = shared_mailbox().environment | providers
    with Server(tmp_path_factory.mktemp("server"), **settings) as running:
        yield running


@pytest.fixture
def told(monkeypatch, settings):
    """What is sent: changes for streams, and each task's games. No worker gets them."""
    told = SimpleNamespace(changes=[], tasks=[])
    settings.REDIS_URL = ""
    monkeypatch.setattr(tasks, "queue_due", lambda games, at: not told.tasks.append(list(games)))
    monkeypatch.setattr(notify, "local_listeners", [told.changes.append])
    return told
