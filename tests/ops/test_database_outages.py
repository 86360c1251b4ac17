"""A database that is frozen, read-only, full or short of rights."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import psycopg
import pytest

from tests.ops.manual import needs_postgres, shell_blocks, type_in
from tests.ops.scraping import TOKEN
from tests.support import sse
from tests.support.cluster import manage
from tests.support.play import eventually, play_until, wait_for_bots
from tests.support.postgres import PostgresServer
from tests.support.server import WebProcess, clean_environment

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def postgres(tmp_path_factory):
    with PostgresServer(tmp_path_factory.mktemp("postgres")) as server:
        yield server


def serving(folder, **settings):
    env = clean_environment(SPADES_DATA_DIR=folder, SPADES_RATE_LIMITS="off", **settings)
    return WebProcess("serve", folder, env)


@pytest.fixture(scope="module")
def serve(postgres, tmp_path_factory):
    with serving(
        tmp_path_factory.mktemp("serve"),
        DATABASE_URL=postgres.url,
        SPADES_DATABASE_WAIT_SECONDS=2,
        SPADES_METRICS_TOKEN=TOKEN,
    ) as server:
        yield server


def run_sql(url, *statements):
    with psycopg.connect(url, autocommit=True) as admin:
        for statement in statements:
            admin.execute(statement)


def plays_on(ada, turns=8):
    return play_until(ada.solo(), [ada], lambda v: v["turn"]["number"] > turns, bots=wait_for_bots)


def is_told_to_retry(answer):
    return answer.status_code == 503 and "Retry-After" in answer.headers


@needs_postgres
def test_with_postgresql_frozen_everything_is_answered(postgres, serve):
    ada, http = serve.nobody.guest(), serve.nobody.http

    with sse.stream(ada, "/me/stream") as messages, ThreadPoolExecutor(90) as pool:
        assert next(messages).name == "heartbeat"
        with postgres.frozen():
            # Were each to wait for it in turn, the last would outlast the client's patience.
            answers = [pool.submit(ada.send, "GET", "/me") for _ in range(200)]

            assert http.get("/healthz").status_code == 200
            assert is_told_to_retry(http.get("/readyz"))
            assert http.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).is_success
            assert all(is_told_to_retry(answer.result()) for answer in answers)
            assert next(messages).name == "heartbeat"

    assert "PostgreSQL gave no answer in 2 seconds" in serve.output()
    eventually(serve.ready)
    assert plays_on(ada)


@needs_postgres
def test_a_read_only_postgresql_is_an_outage_that_ends_when_it_does(postgres, serve):
    ada = serve.nobody.guest()
    elsewhere = postgres.url.removesuffix("postgres") + "template1"
    run_sql(
        elsewhere,
        "ALTER DATABASE postgres SET default_transaction_read_only = on",
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = 'postgres'",
    )
    try:
        assert ada.get("/me")
        assert all(is_told_to_retry(ada.send("POST", "/games")) for _ in range(10))
        assert is_told_to_retry(serve.nobody.http.get("/readyz"))
    finally:
        # A session that began read-only stays so, as one to a former primary does.
        run_sql(elsewhere, "ALTER DATABASE postgres RESET default_transaction_read_only")

    assert "PostgreSQL is read-only" in serve.output()
    eventually(serve.ready)
    assert eventually(lambda: ada.send("POST", "/games").status_code == 201)
    assert " ERROR" not in serve.output().replace("[", " ")


@needs_postgres
def test_a_role_that_may_not_create_tables_is_told_so_in_one_line(postgres, tmp_path):
    run_sql(postgres.url, "CREATE ROLE lowly LOGIN", "CREATE DATABASE bare")
    url = f"postgres://lowly@127.0.0.1:{postgres.port}/bare"

    stopped = manage("migrate", env=clean_environment(SPADES_DATA_DIR=tmp_path, DATABASE_URL=url))

    (line,) = stopped.stderr.splitlines()
    assert (stopped.returncode, "DATABASE_URL" in line) == (1, True)
    assert "permission denied for schema public" in line


@needs_postgres
def test_the_manuals_restore_works_within_one_cluster(postgres, serve, tmp_path):
    game = serve.nobody.guest().solo()
    run_sql(postgres.url, "CREATE DATABASE restored")
    restored = postgres.url.removesuffix("postgres") + "restored"
    env = serve.env | {"RUNTIME_PASSWORD": "the role's", "RESTORED_URL": restored}
    (grant,) = shell_blocks("A runtime role")

    for block in (grant, *shell_blocks("PostgreSQL")):
        type_in(block, tmp_path, env)
    type_in(grant, tmp_path, env | {"DATABASE_URL": restored})

    as_runtime = restored.replace("//postgres@", "//spades_runtime@")
    with serving(tmp_path, DATABASE_URL=as_runtime) as again:
        assert plays_on(again.nobody.guest())
    run_sql(as_runtime, f"SELECT 1 / count(*) FROM games_game WHERE id = '{game[-36:]}'")
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        run_sql(as_runtime, "DELETE FROM games_event")

    # As after an upgrade, or a grant on all tables.
    run_sql(restored, "GRANT ALL ON games_pack TO spades_runtime")
    forgery = "INSERT INTO games_pack SELECT id, 1, '', '[]' FROM games_game"
    with pytest.raises(psycopg.errors.IntegrityConstraintViolation):
        run_sql(as_runtime, forgery)
    assert "owner can pack" in manage("pack", env=env | {"DATABASE_URL": as_runtime}).stderr
    assert manage("migrate", env=env | {"DATABASE_URL": restored}).returncode == 0
    with pytest.raises(psycopg.errors.InsufficientPrivilege):
        run_sql(as_runtime, forgery)
    run_sql(as_runtime, "SELECT * FROM games_pack")


@pytest.mark.once
@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux")
def test_when_sqlite_cannot_grow_the_log_and_the_probe_say_so(tmp_path):
    with serving(tmp_path) as server:
        ada, process = server.nobody.guest(), psutil.Process(server.child.pid)
        plays_on(ada)
        room = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, ((tmp_path / "spades.sqlite3-wal").stat().st_size, -1))

        eventually(lambda: is_told_to_retry(ada.send("POST", "/games")))

        assert is_told_to_retry(server.nobody.http.get("/readyz"))
        assert "(SQLITE_IOERR_WRITE): disk I/O error" in server.output()
        process.rlimit(psutil.RLIMIT_FSIZE, room)
        assert plays_on(ada)
        eventually(server.ready)

        # With nobody playing, the probe finds out by itself.
        process.rlimit(psutil.RLIMIT_FSIZE, (1, -1))
        eventually(lambda: not server.ready())
