"""The faults. Each is a context: inside it the fault is on, and after it the parts are back."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import NamedTuple

import psycopg
import redis
from psycopg.sql import SQL, Identifier

from benchmarks.chaos import going_back
from benchmarks.chaos.held_lock import held_lock, refusals_watched
from benchmarks.chaos.promises import Down
from benchmarks.chaos.stage import Service, Stage
from benchmarks.chaos.wrong_clock import AHEAD_SECONDS, BEHIND_SECONDS, times_watched, wrong_clock
from tests.support.cluster import start_all
from tests.support.postgres import PostgresServer
from tests.support.server import Process, RedisServer

Strike = Callable[[Stage], AbstractContextManager[None]]


class Fault(NamedTuple):
    strike: Strike
    #: What is kept down for long enough to see what the rest do about it.
    down: Down | None = None
    #: Nobody can move meanwhile.
    blocks_moves: bool = False
    #: Checks the fault's own promises, from before it until the tables have gone round.
    watch: Strike = nullcontext


@contextmanager
def _stopped(*parts: Process, how: signal.Signals = signal.SIGKILL) -> Iterator[None]:
    for part in parts:
        part.stop(how)
    yield
    start_all(parts)


@contextmanager
def _flushed(server: RedisServer) -> Iterator[None]:
    with redis.Redis.from_url(server.url) as client:
        client.flushall()
        yield
        client.flushall()


@contextmanager
def _frozen(server: Process) -> Iterator[None]:
    server.child.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        server.child.send_signal(signal.SIGCONT)


@contextmanager
def _blackout(service: Service) -> Iterator[None]:
    """They come back in the worst order: the stores last."""
    with ExitStack() as faults:
        faults.enter_context(_stopped(service.postgres, how=signal.SIGQUIT))
        faults.enter_context(_stopped(service.redis))
        faults.enter_context(_stopped(*service.cluster.parts))
        yield


@contextmanager
def _forgetful(server: PostgresServer) -> Iterator[None]:
    """PostgreSQL confirms five seconds of commits that it never writes, and then crashes."""
    with psycopg.connect(server.url, autocommit=True) as admin:
        admin.execute("ALTER SYSTEM SET synchronous_commit = off")
        admin.execute("SELECT pg_reload_conf()")
        ((writer,),) = admin.execute(
            "SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'"
        )
    os.kill(writer, signal.SIGSTOP)
    time.sleep(5)
    with _stopped(server, how=signal.SIGQUIT):
        yield


@contextmanager
def _read_only(server: PostgresServer) -> Iterator[None]:
    """As after a failover: sessions drop, and those opened meanwhile stay read-only for good."""
    with psycopg.connect(server.url, dbname="template1", autocommit=True) as admin:
        admin.execute("ALTER DATABASE postgres SET default_transaction_read_only = on")
        admin.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'postgres'"
        )
        time.sleep(0.2)  # for them to end
        yield
        admin.execute("ALTER DATABASE postgres RESET default_transaction_read_only")


@contextmanager
def _disk_full(server: PostgresServer) -> Iterator[None]:
    """No table can grow, though a row can still be rewritten in its page.

    Triggers raise PostgreSQL's own error, since a small disk to fill could only be mounted by root.
    """
    refuse = "CREATE TRIGGER no_space BEFORE INSERT ON {} FOR EACH ROW EXECUTE FUNCTION no_space()"
    with psycopg.connect(server.url, autocommit=True) as admin:
        admin.execute(
            "CREATE OR REPLACE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
            "RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device'; "
            "END $$"
        )
        names = admin.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        tables = [Identifier(name) for (name,) in names]
        for table in tables:
            admin.execute(SQL(refuse).format(table))
        yield
        for table in tables:
            admin.execute(SQL("DROP TRIGGER no_space ON {}").format(table))


@contextmanager
def _hidden_outage(service: Service) -> Iterator[None]:
    """The web processes are down, and their reports that they take moves are forged."""
    over = threading.Event()

    def forge() -> None:
        with psycopg.connect(service.postgres.url, autocommit=True) as admin:
            while not over.wait(0.1):
                admin.execute("UPDATE games_lastreport SET seen_at = now()")
                admin.execute("UPDATE games_uptime SET seen_at = now()")

    threading.Thread(target=forge, daemon=True).start()
    try:
        with _stopped(*service.cluster.webs):
            yield
    finally:
        over.set()


def _blocking(strike: Strike, down: Down | None = None) -> Fault:
    return Fault(strike, down, blocks_moves=True)


def _clock(seconds: float) -> Fault:
    return Fault(lambda stage: wrong_clock(stage, seconds), "clock", watch=times_watched)


FAULTS = {
    "kill-web": _blocking(lambda service: _stopped(*service.cluster.webs)),
    "stop-web": _blocking(lambda service: _stopped(*service.cluster.webs), "web"),
    "kill-workers": Fault(lambda service: _stopped(*service.cluster.workers)),
    "kill-sweeper": Fault(lambda service: _stopped(*service.cluster.sweepers)),
    "flush-redis": Fault(lambda service: _flushed(service.redis)),
    "stop-redis": Fault(lambda service: _stopped(service.redis), "redis"),
    "freeze-redis": Fault(lambda service: _frozen(service.redis), "redis"),
    "restart-postgres": _blocking(
        lambda service: _stopped(service.postgres, how=signal.SIGINT), "database"
    ),
    "crash-postgres": _blocking(
        lambda service: _stopped(service.postgres, how=signal.SIGQUIT), "database"
    ),
    "freeze-postgres": _blocking(lambda service: service.postgres.frozen(), "frozen database"),
    "read-only-postgres": _blocking(lambda service: _read_only(service.postgres), "writes"),
    "full-disk": _blocking(lambda service: _disk_full(service.postgres), "writes"),
    "held-lock": Fault(held_lock, "rows", blocks_moves=True, watch=refusals_watched),
    "clock-behind": _clock(BEHIND_SECONDS),
    "clock-ahead": _clock(AHEAD_SECONDS),
    "failover": Fault(going_back.failover, blocks_moves=True, watch=going_back.witnesses),
    "restore": Fault(going_back.restore, blocks_moves=True, watch=going_back.witnesses),
    "kill-everything": _blocking(_blackout),
}
#: No service could survive these. They are there to show that the run notices.
PLANTED = {
    "lose-commits": _blocking(lambda service: _forgetful(service.postgres), "database"),
    "hide-outage": _blocking(_hidden_outage, "web"),
}
KNOWN = FAULTS | PLANTED | {"quiet": Fault(nullcontext)}

#: The alert that each fault must fire. An emptied Redis needs nobody's help, and so has none.
ALERTS = {
    **dict.fromkeys(("kill-web", "stop-web", "kill-everything"), "SpadesNoWeb"),
    "kill-workers": "SpadesNoWorker",
    "kill-sweeper": "SpadesNoSweeper",
    **dict.fromkeys(("stop-redis", "freeze-redis"), "SpadesRedisAway"),
    **dict.fromkeys(
        ("restart-postgres", "crash-postgres", "freeze-postgres", "failover", "restore"),
        "SpadesDatabaseAway",
    ),
    **dict.fromkeys(("read-only-postgres", "full-disk"), "SpadesNotReady"),
    "held-lock": "SpadesTurnsAreLate",
    **dict.fromkeys(("clock-behind", "clock-ahead"), "SpadesClockIsWrong"),
}
