"""Two versions that meet on one database."""

import signal
import sqlite3
from contextlib import ExitStack, closing, contextmanager

import psycopg
import pytest

from spades_api import cli
from tests.ops.test_commands import refusal
from tests.support.cluster import manage
from tests.support.server import Server

pytestmark = pytest.mark.twice

MIGRATION = """from django.db import migrations

class Migration(migrations.Migration):
    operations = [migrations.RunSQL("CREATE TABLE newer (id int)", "DROP TABLE newer")]
"""
SETTINGS = "from spades_api.settings import *\nMIGRATION_MODULES = {'spades_api': 'newer'}\n"


@pytest.fixture(scope="module")
def older(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("older")) as server:
        yield server


@pytest.fixture
def newer(older, tmp_path):
    """The environment of a version that has one more migration."""
    (tmp_path / "newer").mkdir()
    (tmp_path / "newer" / "__init__.py").touch()
    (tmp_path / "newer" / "0001_more.py").write_text(MIGRATION)
    (tmp_path / "newer_settings.py").write_text(SETTINGS)
    return older.env | {"PYTHONPATH": str(tmp_path), "DJANGO_SETTINGS_MODULE": "newer_settings"}


@contextmanager
def database_of(server):
    if url := server.env.get("DATABASE_URL"):
        connection = psycopg.connect(url, autocommit=True)
    else:
        connection = sqlite3.connect(server.folder / "data/spades.sqlite3", isolation_level=None)
    with closing(connection):
        yield connection


def is_upgraded(server):
    with database_of(server) as database:
        found = database.execute("SELECT 1 FROM django_migrations WHERE name = '0001_more'")
        return bool(found.fetchall())


@pytest.mark.once
@pytest.mark.parametrize("command", sorted({*cli.FIRST_STEPS, *cli.ON_STORED_GAMES} - {"backup"}))
def test_no_one_off_command_migrates(older, newer, command):
    assert "not migrated: `spades-api migrate`" in refusal(command, env=newer)
    assert not is_upgraded(older)


def test_an_upgrade_waits_for_the_older_server_to_go_and_no_longer(older, newer, tmp_path):
    assert "another process is using it" in refusal("serve", "--port", 0, env=newer)
    if "DATABASE_URL" not in newer:
        assert manage("backup", tmp_path / "copy", env=newer).returncode == 0
    assert not is_upgraded(older)
    assert older.run("migrate").returncode == 0
    assert older.nobody.guest().solo()

    with ExitStack() as stack:
        if "DATABASE_URL" in newer:
            stack.enter_context(database_of(older))  # as a pooler would keep one
        older.stop(signal.SIGKILL)
        assert manage("migrate", env=newer).returncode == 0
    assert is_upgraded(older)


def test_a_process_that_finds_a_newer_schema_stops_and_says_why(older):
    why = "migrated by a newer version (games.9999_more)"
    if older.child.poll() is not None:
        older.start()

    with database_of(older) as database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) "
            "VALUES ('games', '9999_more', CURRENT_TIMESTAMP)"
        )

    assert (older.child.wait(30), why in older.output()) == (1, True)
    for command in (["serve", "--port", 0], ["prune"]):
        assert why in refusal(*command, env=older.env)
