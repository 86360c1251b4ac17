"""One-off commands on a database that is missing, empty or out of date."""

import os

import psycopg
import pytest

from tests.ops.manual import needs_postgres
from tests.support.cluster import manage
from tests.support.server import clean_environment, scratch_database


def refusal(*command, env, **options):
    """The one line with which the command exits 1."""
    stopped = manage(*command, env=env, **options)
    (line,) = (stopped.stdout + stopped.stderr).splitlines()
    assert stopped.returncode == 1
    return line


@pytest.mark.once
@pytest.mark.parametrize("command", [["audit"], ["rebuild"], ["backup", "copy"]], ids=" ".join)
def test_a_missing_database_is_named_and_nothing_is_created(tmp_path, command):
    line = refusal(*command, env=clean_environment(SPADES_DATA_DIR="typo"), cwd=tmp_path)

    assert str(tmp_path / "typo" / "spades.sqlite3") in line
    assert list(tmp_path.iterdir()) == []


@pytest.mark.once
@pytest.mark.parametrize(("content", "why"), [("", "is empty"), ("Dear diary. " * 99, "be read")])
def test_a_file_that_holds_no_games_is_named_and_left_as_it_is(tmp_path, content, why):
    file = tmp_path / "spades.sqlite3"
    file.write_text(content)

    line = refusal("audit", env=clean_environment(SPADES_DATA_DIR=tmp_path))

    assert (str(file) in line, why in line) == (True, True)
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], content)


@needs_postgres
@pytest.mark.slow
def test_postgresql_is_never_migrated_by_an_audit(tmp_path):
    with scratch_database(os.environ["DATABASE_URL"]) as url:
        env = clean_environment(DATABASE_URL=url, SPADES_DATA_DIR=tmp_path / "data")
        name = url.rpartition("/")[2]

        assert f"{name} is empty" in refusal("audit", env=env)
        with psycopg.connect(url) as database:
            tables = "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"
            assert database.execute(tables).fetchone() == (0,)
        assert list(tmp_path.iterdir()) == []

        assert manage("migrate", "games", "0001", env=env).returncode == 0
        assert "not migrated: `spades-api migrate`" in refusal("audit", env=env)
