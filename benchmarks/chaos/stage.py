"""What a fault strikes, and what those who watch it can see."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import psycopg

from benchmarks.chaos.players import Room, Table
from benchmarks.chaos.promises import Outage, Stored
from tests.support.cluster import Cluster
from tests.support.postgres import PostgresServer
from tests.support.server import RedisServer

SAMPLE_SECONDS = 0.25


@dataclass
class Service:
    cluster: Cluster
    postgres: PostgresServer
    redis: RedisServer


@dataclass
class Stage(Service):
    """The service, and the people on it, during one fault."""

    room: Room
    tables: list[Table]
    outage: Outage
    #: What is to be done while commits are being made that will be lost.
    doomed: list[Callable[[], None]] = field(default_factory=list)


def read_logs(url: str) -> dict[str, list[Stored]]:
    logs = defaultdict(list)
    query = "SELECT game_id, seq, type, at, data, hash FROM games_event ORDER BY game_id, seq"
    with psycopg.connect(url) as database:
        for game_id, seq, kind, at, data, digest in database.execute(query):
            logs[str(game_id)].append(Stored(seq, kind, at.timestamp(), data, digest))
    return logs


@contextmanager
def sampling(url: str, query: str) -> Iterator[list[list[tuple]]]:
    """A list that fills with the query's rows, several times a second."""
    samples, over = [], threading.Event()

    def sample() -> None:
        while not over.wait(SAMPLE_SECONDS):
            samples.append(database.execute(query).fetchall())

    with psycopg.connect(url, autocommit=True) as database:
        samples.append(database.execute(query).fetchall())
        sampler = threading.Thread(target=sample)
        sampler.start()
        try:
            yield samples
        finally:
            over.set()
            sampler.join()
