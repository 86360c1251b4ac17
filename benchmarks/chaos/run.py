"""One run: start the service, seat the tables, strike each fault, play on to the end, and check."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import psycopg

from benchmarks.chaos import promises, report
from benchmarks.chaos.faults import FAULTS, KNOWN, Service
from benchmarks.chaos.players import Room, Table, open_table
from benchmarks.chaos.promises import STALL_SECONDS, Outage, Stored
from benchmarks.chaos.queueing import Waiters
from benchmarks.chaos.webhooks import Backend, endings_were_told
from games.engine.clock import PAUSES
from games.engine.settings import Pace
from tests.support.client import Caller
from tests.support.cluster import Cluster, manage, production_environment
from tests.support.play import eventually
from tests.support.postgres import PostgresServer
from tests.support.server import RedisServer

FINISH_SECONDS = 600


@dataclass(frozen=True)
class Plan:
    tables: int = 100
    faults: tuple[str, ...] = tuple(FAULTS)
    pace: Pace = "normal"
    #: How long a process stays dead, and how long a store stays down.
    dead_seconds: float = 3
    down_seconds: float = 12


def run(plan: Plan, folder: Path) -> list[str]:
    """Print the figures, and give the promises that were broken."""
    with PostgresServer(folder) as postgres, RedisServer(folder) as redis:
        # Rate limits stay on, as they use Redis. So each table signs up from its own address.
        env = production_environment(postgres.url, redis.url, SPADES_PROXY_COUNT=1)
        migrated = manage("migrate", env=env)
        assert migrated.returncode == 0, migrated.stderr
        with Backend() as backend, Cluster(folder, env) as cluster:
            backend.subscribe(env)
            eventually(cluster.ready, 90)
            ports = [web.port for web in cluster.webs]
            room = Room(ports, PAUSES[plan.pace] / 1000, hurried_pause=plan.tables * 0.005)
            try:
                broken = _play(plan, Service(cluster, postgres, redis), room)
                return broken + _judge_webhook(backend, postgres.url)
            finally:
                room.closed.set()


def _play(plan: Plan, service: Service, room: Room) -> list[str]:
    tables = _seat(plan, service, room)
    _go_round(tables)
    outages, unmatched = [], []
    nobody = Caller.over_http(service.cluster.webs[0].url)
    with nobody.http:
        waiters = Waiters(nobody)
        for name in plan.faults:
            print(f"{name} ...", flush=True)
            waiters.queue()
            outages.append(_strike(name, plan, service, room, tables))
            unmatched += [f"{name}: {sentence}" for sentence in waiters.are_matched()]
            _go_round(tables)
    print("playing every game to its end ...", flush=True)
    room.hurry.set()
    _watch(tables, lambda table: not table.is_alive(), FINISH_SECONDS)
    room.closed.set()
    return [*_judge(service, room, tables, outages), *unmatched]


def _seat(plan: Plan, service: Service, room: Room) -> list[Table]:
    def seat(number: int) -> Table:
        nobody = Caller.over_http(service.cluster.webs[number % 2].url)
        nobody.http.headers["X-Forwarded-For"] = f"192.0.2.{number % 250}"
        with nobody.http:
            table = open_table(room, nobody, number, plan.pace)
        table.start()  # at once, as a rated game whose first clock runs out is abandoned
        return table

    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(seat, range(plan.tables)))


def _strike(name: str, plan: Plan, service: Service, room: Room, tables: list[Table]) -> Outage:
    fault = KNOWN[name]
    playing = sum(table.is_alive() for table in tables)
    outage = Outage(name, fault.down, fault.blocks_moves, playing, struck=time.time())
    with fault.strike(service):
        outage.on = time.time()
        while not _long_enough(outage, plan, room):
            time.sleep(0.25)
            _probe(outage, service, plan)
        outage.off = time.time()
    outage.back = time.time()
    return outage


def _probe(outage: Outage, service: Service, plan: Plan) -> None:
    # A process learns that it cannot write only by trying, so it is given half of the fault.
    learning = outage.down == "writes" and time.time() < outage.on + plan.down_seconds / 2
    if outage.down in (None, "web") or learning:
        return
    with ThreadPoolExecutor() as pool:
        readiness = pool.map(lambda web: web.probe(), service.cluster.webs)
        outage.health |= {web.probe("/healthz") for web in service.cluster.webs}
        outage.readiness |= set(readiness)


def _long_enough(outage: Outage, plan: Plan, room: Room) -> bool:
    lasted = time.time() - outage.on
    if lasted < (plan.down_seconds if outage.down else plan.dead_seconds):
        return False
    # Bots are slower without Redis, so among a few tables it may be a while until a person moves.
    tried = any(each.is_move and each.started > outage.on for each in room.exchanges)
    return outage.down != "redis" or tried or lasted > 30


def _go_round(tables: list[Table]) -> None:
    """Wait until every seat has moved, so that the next fault cannot hide a stall."""
    goal = {table: table.turn + 4 for table in tables}
    _watch(tables, lambda table: table.turn >= goal[table], 5 * STALL_SECONDS)


def _watch(tables: list[Table], done: Callable[[Table], bool], seconds: float) -> None:
    """Wait until each table is done, or has stood still for long enough to break the promise."""
    began = time.time()

    def settled(table: Table) -> bool:
        still = time.time() - max(table.changed_at, began)
        return done(table) or not table.is_alive() or still > STALL_SECONDS + 2

    while not all(map(settled, tables)) and time.time() < began + seconds:
        time.sleep(0.1)


def _judge(
    service: Service, room: Room, tables: list[Table], outages: list[Outage]
) -> Iterator[str]:
    logs, ended = _read_logs(service.postgres.url), time.time()
    stalls = dict.fromkeys((outage.name for outage in outages), 0.0)
    for table in tables:
        log = logs[table.view["id"]]
        times = [event.at for event in log]
        wrong = [*promises.moves_are_kept(table.acknowledged, log), *table.surprises]
        if not log or log[-1].type != "game_finished":
            wrong.append("it did not finish")
            times.append(ended)
        yield from (f"game {table.view['id']}: {sentence}" for sentence in wrong[:3])
        for name, seconds in promises.stalls(times, outages).items():
            stalls[name] = max(stalls[name], seconds)
    for outage in outages:
        wrong = list(promises.answers_were_right(outage, room.exchanges))
        if stalls[outage.name] > STALL_SECONDS:
            wrong.append(f"a table stood still for {stalls[outage.name]:.1f} s afterwards")
        unfair = [
            f"in game {game_id}, {sentence}"
            for game_id, log in logs.items()
            for sentence in promises.clocks_were_fair(log, outage)
        ]
        wrong += unfair[:3] + ([f"and {len(unfair) - 3} more like those"] if unfair[3:] else [])
        yield from (f"{outage.name}: {sentence}" for sentence in wrong)
    yield from promises.no_server_errors(room.exchanges)
    for part in service.cluster.parts:
        if (status := part.probe()) != 200:
            yield f"{part.log.stem} ended with /readyz answering {status}"

    audit = manage("audit", env=service.cluster.env)
    if audit.returncode:
        yield f"audit: {audit.stdout}{audit.stderr}"
    report.faults(outages, stalls, room.exchanges, logs)
    report.totals(tables, logs)
    print(audit.stdout.strip(), flush=True)


def _judge_webhook(backend: Backend, url: str) -> list[str]:
    backend.recover(_read_logs(url))
    print(backend.summary(), flush=True)
    # The logs are read last, so that they hold whatever was told of.
    deliveries = list(backend.deliveries)
    return [f"webhook: {each}" for each in endings_were_told(_read_logs(url), deliveries)][:10]


def _read_logs(url: str) -> dict[str, list[Stored]]:
    logs = defaultdict(list)
    query = "SELECT game_id, seq, type, at, data, hash FROM games_event ORDER BY game_id, seq"
    with psycopg.connect(url) as database:
        for game_id, seq, kind, at, data, digest in database.execute(query):
            logs[str(game_id)].append(Stored(seq, kind, at.timestamp(), data, digest))
    return logs
