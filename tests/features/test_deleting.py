"""A feature is its folder and one line of the settings: the service works without any of them."""

import re
import shutil
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime
from itertools import combinations

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.conftest import browser, visit
from tests.compat import release
from tests.compat.answers import callers
from tests.compat.service import Service
from tests.compat.staff import GAMES, PLAYERS, Staff
from tests.support.play import is_over, play_until, wait_for_bots
from tests.support.server import ROOT, Server

__all__ = ["browser", "visit"]

FEATURES = sorted(path.parent.name for path in ROOT.glob("games/features/*/__init__.py"))
#: For each feature that has them: one of its routes, and one of its controls on the start page.
SIGNS = {
    "friends": ("/api/v1/me/friends", "heading", "Friends"),
    "practice": ("/api/v1/games/{game_id}/retry", "link", "Learn to play"),
    "queue": ("/api/v1/queue", "button", "Play now"),
    "ratings": ("/api/v1/leaderboard", "link", "See the leaderboard"),
    "tournaments": ("/api/v1/tournaments", "heading", "Today's deals"),
}
#: It holds games of every feature.
FROZEN = release.LATER_RELEASES[-1] / "sqlite"
CONTENTS = release.read_json(FROZEN / "contents.json")


def checkout_without(gone, folder):
    for package in ("spades_api", "games", "clubs", "common"):
        shutil.copytree(ROOT / package, folder / package)
    shutil.copy(ROOT / "manage.py", folder)
    settings = folder / "spades_api/settings.py"
    for name in gone:
        shutil.rmtree(folder / "games/features" / name)
        before, line, after = settings.read_text().partition(f'    "games.features.{name}",\n')
        assert line
        settings.write_text(before + after)
    return folder


def sets_to_delete():
    """Each feature has its own two of the five sets, so each runs without each of the others."""
    twos = dict(zip(FEATURES, combinations(range(5), 2), strict=False))
    assert list(twos) == FEATURES
    return [[name for name in FEATURES if number in twos[name]] for number in range(5)]


@pytest.fixture(params=[*sets_to_delete(), FEATURES], ids="+".join)
def gone(request):
    return request.param


@pytest.fixture
def service(gone, tmp_path):
    """On the last release's database, which it has migrated."""
    moment = datetime.fromisoformat(CONTENTS["frozen_at"])
    checkout = checkout_without(gone, tmp_path / "checkout")
    made = Service(tmp_path, secret_key=CONTENTS["secret_key"], moment=moment, checkout=checkout)
    made.sqlite_file.write_bytes(release.unpack(FROZEN / release.DATABASES["sqlite"]))
    made.run("migrate")
    return made


@pytest.fixture
def server(service):
    with service.serve() as running:
        yield running


def test_the_rest_works_without_it(gone, service, server, visit, tmp_path):
    paths = httpx.get(f"{server.url}/api/schema", timeout=60).json()["paths"]
    ada = server.nobody.guest("Ada")
    tab = visit(ada)
    expect(tab.button("Play solo")).to_be_visible()
    for name, (path, role, words) in SIGNS.items():
        assert (path in paths) == (name not in gone)
        shown = tab.page.get_by_role(role, name=words, exact=True)
        expect(shown).to_have_count(0 if name in gone else 1)

    game = ada.solo(rules={"max_hands": 1})
    assert play_until(game, [ada], bots=wait_for_bots)["status"] == "finished"
    expect(tab.open(game).button("Rematch")).to_be_visible()
    expect(tab.open(f"/player/{ada.id}").main).to_contain_text("Games")
    assert ada.get("/me/export")["games"]
    if "queue" not in gone:
        assert ada.post("/queue")["status"] == "waiting"

    modes = set()
    for player in callers(server.nobody, CONTENTS).values():
        listed = player.send("GET", "/games?limit=200").json()
        for summary in listed.get("results", ()):
            view = player.get(f"/games/{summary['id']}")
            modes.add((view["mode"], view["rated"], is_over(view)))
    assert {("duplicate", False, True), ("table", True, True)} <= modes
    assert ("/api/v1/service/results" in paths) == ("service" not in gone)
    root = Staff(server.url, "root", CONTENTS["passwords"]["root"])
    for path in ("/admin/", f"{PLAYERS}{ada.id}/change/", f"{GAMES}{game[-36:]}/change/"):
        root.page(path)
    assert ("/api/v1/leagues" in paths) == ("leagues" not in gone)
    has_no_games = not {"queue", "ratings", "tournaments"}.intersection(gone)
    assert "none failed" in service.run("audit", *[game[-36:]] * has_no_games)
    assert "ERROR" not in server.output()

    if gone == FEATURES:  # no migration depends on a feature's, or this would fail
        service.run("migrate", SPADES_DATA_DIR=str(tmp_path / "new"))


@pytest.mark.slow
@pytest.mark.once
@pytest.mark.parametrize("gone", [FEATURES], ids=["all"])
def test_a_deleted_features_tables_can_be_dropped(service):
    with closing(sqlite3.connect(service.sqlite_file)) as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        theirs = [name for (name,) in tables if name.startswith((*FEATURES, "lobby_ticket"))]
        for name in theirs:
            db.execute(f"DROP TABLE {name}")
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []

    assert {"lobby_ticket", "tournaments_board"} < set(theirs)
    service.run("migrate")
    service.run("prune")
    assert "none failed" in service.run("audit")


@pytest.mark.slow
@pytest.mark.once
def test_the_recipe_for_a_feature_gives_one(tmp_path):
    [hooks] = re.findall(r"```python\n(.*?)```", (ROOT / "CONTRIBUTING.md").read_text(), re.DOTALL)
    checkout = checkout_without([], tmp_path / "checkout")
    (folder := checkout / "games/features/veterans").mkdir()
    (folder / "__init__.py").touch()
    (folder / "hooks.py").write_text(hooks)
    settings = checkout / "spades_api/settings.py"
    settings.write_text(f'{settings.read_text()}INSTALLED_APPS.append("games.features.veterans")')

    with Server(tmp_path, [sys.executable, checkout / "manage.py"]) as server:
        ada = server.nobody.guest("Ada")
        assert ada.get(f"/players/{ada.id}")["since"] == datetime.now(UTC).year
