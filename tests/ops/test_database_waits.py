"""Held locks and a lost standby, straight to PostgreSQL and through a pooler."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from types import SimpleNamespace

import psycopg
import pytest

from tests.ops.manual import needs_postgres
from tests.ops.pooler import PgBouncer, needs_pgbouncer
from tests.ops.test_database_outages import is_told_to_retry, plays_on, run_sql, serving
from tests.support.cluster import manage
from tests.support.play import eventually, game_id, my_turn, plain_move, play_until, wait_for_bots
from tests.support.postgres import PostgresServer
from tests.support.server import ROOT, Process

pytestmark = needs_postgres


@pytest.fixture(scope="module")
def postgres(tmp_path_factory):
    with PostgresServer(tmp_path_factory.mktemp("postgres"), fsync="off") as server:
        yield server


@pytest.fixture(scope="module", params=["direct", pytest.param("pooled", marks=needs_pgbouncer)])
def serve(request, postgres, tmp_path_factory):
    folder, pooled = tmp_path_factory.mktemp("serve"), request.param == "pooled"
    with ExitStack() as stack:
        way = stack.enter_context(PgBouncer(folder, postgres)) if pooled else postgres
        yield stack.enter_context(
            serving(folder, DATABASE_URL=way.url, SPADES_DATABASE_WAIT_SECONDS=1)
        )


def waiting(postgres, on):
    with psycopg.connect(postgres.url) as admin:
        backends = "SELECT count(*) FROM pg_stat_activity WHERE %s IN (wait_event_type, wait_event)"
        return admin.execute(backends, [on]).fetchone()[0]


def about_to_move(ada, **settings):
    game = ada.solo(**settings)
    route, body = plain_move(play_until(game, [ada], my_turn, bots=wait_for_bots))
    return SimpleNamespace(game=game, send=lambda: ada.send("POST", f"{game}/{route}", body))


def test_a_held_lock_keeps_no_backend_waiting_and_costs_no_turn(postgres, serve):
    ada = serve.nobody.guest()
    move = about_to_move(ada, turn_seconds=3)
    deadline = datetime.fromisoformat(ada.get(move.game)["turn"]["deadline"])

    with psycopg.connect(postgres.url) as holder:
        holder.execute("SELECT 1 FROM games_game WHERE id = %s FOR UPDATE", [game_id(move.game)])
        while datetime.now(UTC) < deadline:
            assert is_told_to_retry(move.send())
        eventually(lambda: not waiting(postgres, "Lock"), 10)
        version = ada.get(move.game)["version"]

    (after, *_) = eventually(lambda: ada.all_of(f"{move.game}/events")[version:])
    assert after["type"] == "clock_restarted"


def test_nor_does_a_locked_table(postgres, serve):
    ada = serve.nobody.guest()

    with psycopg.connect(postgres.url) as holder:
        holder.execute("LOCK clubs_token")
        assert is_told_to_retry(ada.send("GET", "/me"))
        eventually(lambda: not waiting(postgres, "Lock"), 10)


def test_a_process_that_hangs_in_a_transaction_is_cut_off(serve):
    program = """
import django; django.setup()
from django.db import connection, transaction
from common import db
db.waits_are_limited.set()
with transaction.atomic(), connection.cursor() as cursor:
    print(*cursor.execute("SHOW idle_in_transaction_session_timeout").fetchone())"""
    env = serve.env | {"DJANGO_SETTINGS_MODULE": "spades_api.settings"}

    shown = subprocess.check_output([sys.executable, "-c", program], env=env, cwd=ROOT, text=True)

    assert shown == "6s\n"
    with psycopg.connect(serve.env["DATABASE_URL"], autocommit=True) as another_client:
        assert another_client.execute("SHOW statement_timeout").fetchone() == ("0",)


def test_games_exports_and_commands_work_under_the_default_settings(serve):
    ada = serve.nobody.guest()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: plays_on(ada, turns=30), range(3)))
        exports = pool.map(lambda _: ada.send("GET", "/me/export").status_code, range(20))
        assert set(exports) == {200}

    for command in ("audit", "prune"):
        assert manage(command, env=serve.env).returncode == 0


def test_no_move_is_acknowledged_while_the_synchronous_standby_is_lost(postgres, serve, tmp_path):
    ada = serve.nobody.guest()
    receive = [postgres.programs / "pg_receivewal", "--synchronous", "-d", postgres.url]
    standby = Process([*receive, "-D", tmp_path], tmp_path / "standby.log")

    def require(names):
        run_sql(postgres.url, f"ALTER SYSTEM SET synchronous_standby_names = '{names}'")
        run_sql(postgres.url, "SELECT pg_reload_conf()")

    with standby, ExitStack() as afterwards:
        afterwards.callback(require, "")
        require("*")
        eventually(lambda: ada.send("POST", "/games").is_success)
        move = about_to_move(ada)
        standby.stop()

        assert is_told_to_retry(move.send())
        eventually(lambda: "so writes stop" in serve.output())
        assert is_told_to_retry(serve.nobody.http.get("/readyz"))
        hung = waiting(postgres, "SyncRep")
        assert all(is_told_to_retry(serve.nobody.send("POST", "/auth/guest")) for _ in range(20))
        assert 0 < waiting(postgres, "SyncRep") <= hung
        assert ada.get(move.game)

        # This leaves the move committed on the primary alone, where a repeat would find it.
        cancel = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
        run_sql(postgres.url, cancel)
        assert is_told_to_retry(move.send())

        standby.start()
        eventually(serve.ready)
        assert move.send().is_success
