"""The faults. Each is a context: inside it the fault is on, and after it the parts are back."""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Literal, NamedTuple

import psycopg
import redis

from tests.support.cluster import Cluster, start_all
from tests.support.postgres import PostgresServer
from tests.support.server import Process, RedisServer


class Service(NamedTuple):
    cluster: Cluster
    postgres: PostgresServer
    redis: RedisServer


class Fault(NamedTuple):
    strike: Callable[[Service], AbstractContextManager[None]]
    #: The store that is down while the web processes are up to say what they do about it.
    down: Literal["redis", "database"] | None = None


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


FAULTS = {
    "kill-web": Fault(lambda service: _stopped(*service.cluster.webs)),
    "kill-workers": Fault(lambda service: _stopped(*service.cluster.workers)),
    "kill-sweeper": Fault(lambda service: _stopped(*service.cluster.sweepers)),
    "flush-redis": Fault(lambda service: _flushed(service.redis)),
    "stop-redis": Fault(lambda service: _stopped(service.redis), "redis"),
    "freeze-redis": Fault(lambda service: _frozen(service.redis), "redis"),
    "restart-postgres": Fault(
        lambda service: _stopped(service.postgres, how=signal.SIGINT), "database"
    ),
    "crash-postgres": Fault(
        lambda service: _stopped(service.postgres, how=signal.SIGQUIT), "database"
    ),
    "kill-everything": Fault(_blackout),
}
#: No service could survive this one. It is there to show that the run notices.
PLANTED = {"lose-commits": Fault(lambda service: _forgetful(service.postgres), "database")}
KNOWN = FAULTS | PLANTED
