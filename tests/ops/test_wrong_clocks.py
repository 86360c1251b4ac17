"""A real server whose clock is wrong. On SQLite that is the database's clock too."""

import os
from datetime import UTC, datetime, timedelta

import psycopg
import pytest

from tests.support.play import eventually
from tests.support.server import Server

HOUR, MONTH = 3600, 31 * 86_400

# The service asks for it by its bare name, so a schema that is searched first can stand in.
STEPPED_CLOCK = """
    CREATE TABLE shift AS SELECT 0 AS seconds;
    CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz LANGUAGE sql
        RETURN pg_catalog.clock_timestamp() + (SELECT seconds FROM shift) * interval '1 second'"""


def set_host_clock(folder, seconds):
    (folder / "next").write_text(str(seconds))
    (folder / "next").replace(folder / "shift")


def on_a_wrong_clock(folder, seconds=0):
    set_host_clock(folder, seconds)
    return Server(
        folder,
        DJANGO_SETTINGS_MODULE="tests.ops.wrong_clock",
        WRONG_CLOCK_FILE=folder / "shift",
        PGOPTIONS="-c search_path=public,pg_catalog",
    )


def times_out(ada):
    """Whether a new game gets as far as a timeout, with its events at the true time."""
    game = ada.solo(turn_seconds=1)
    eventually(lambda: any(e["data"].get("by") == "timeout" for e in ada.all_of(f"{game}/events")))
    at = datetime.fromisoformat(ada.all_of(f"{game}/events")[-1]["at"])
    return abs(at - datetime.now(UTC)) < timedelta(minutes=1)


@pytest.mark.twice
def test_games_go_on_through_steps_of_the_clocks(tmp_path):
    with on_a_wrong_clock(tmp_path) as server:
        url = server.env.get("DATABASE_URL")
        if url:
            with psycopg.connect(url) as admin:
                admin.execute(STEPPED_CLOCK)
        ada = server.nobody.guest()
        idle, (waiting, _) = ada.solo(), ada.table()

        for seconds in (HOUR, -HOUR, MONTH):
            set_host_clock(tmp_path, seconds)
            if url:
                with psycopg.connect(url) as admin:
                    admin.execute("UPDATE shift SET seconds = %s", [seconds])
            assert times_out(ada)

        assert [ada.get(game)["status"] for game in (idle, waiting)] == ["active", "waiting"]
        eventually(lambda: "clock has stepped by +268" in server.output())
        assert server.run("audit").returncode == 0


@pytest.mark.skipif(not os.environ.get("DATABASE_URL"), reason="needs PostgreSQL")
def test_a_host_takes_its_time_from_postgresql_and_says_how_far_out_it_is(tmp_path):
    with on_a_wrong_clock(tmp_path, -HOUR) as server:
        assert times_out(server.nobody.guest())
        assert "This host's clock is -3600" in server.output()
