"""One run: start the service, seat the tables, strike each fault, play on to the end, and check."""

import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from benchmarks.chaos import promises, report, wrong_clock
from benchmarks.chaos.alerts import Prometheus, alerts_were_right
from benchmarks.chaos.faults import ALERTS, FAULTS, KNOWN
from benchmarks.chaos.players import Room, Table, open_table
from benchmarks.chaos.promises import CARRIES_ON, STALL_SECONDS, Outage, Stored
from benchmarks.chaos.queueing import Waiters
from benchmarks.chaos.stage import Service, Stage, read_logs
from benchmarks.chaos.watching import go_round, play_to_the_end
from benchmarks.chaos.webhooks import Backend, endings_were_told
from games.engine.clock import PAUSES
from games.engine.settings import Pace
from tests.ops.scraping import TOKEN
from tests.support.client import Caller
from tests.support.cluster import Cluster, manage, production_environment
from tests.support.play import eventually
from tests.support.postgres import PostgresServer
from tests.support.server import RedisServer


@dataclass(frozen=True)
class Plan:
    tables: int = 100
    faults: tuple[str, ...] = tuple(FAULTS)
    pace: Pace = "normal"
    #: How long a process stays dead, and how long a store stays down.
    dead_seconds: float = 3
    down_seconds: float = 12
    #: Whether a Prometheus watches, and the alerts are judged.
    alerts: bool = False


def run(plan: Plan, folder: Path) -> list[str]:
    """Print the figures, and give the promises that were broken."""
    with PostgresServer(folder) as postgres, RedisServer(folder) as redis:
        # Rate limits stay on, as they use Redis. So each table signs up from its own address.
        env = production_environment(
            postgres.url, redis.url, SPADES_PROXY_COUNT=1, SPADES_METRICS_TOKEN=TOKEN
        )
        migrated = manage("migrate", env=env)
        assert migrated.returncode == 0, migrated.stderr
        cluster = Cluster(folder, env)
        if any(KNOWN[name].down == "clock" for name in plan.faults):
            wrong_clock.make_settable(cluster)
        with Backend() as backend, cluster, ExitStack() as watchers:
            backend.subscribe(env)
            eventually(cluster.ready, 90)
            prometheus = plan.alerts and watchers.enter_context(Prometheus(folder, cluster))
            urls, began = [web.url for web in cluster.webs], time.time()
            room = Room(urls, PAUSES[plan.pace] / 1000, hurried_pause=plan.tables * 0.005)
            try:
                outages: list[Outage] = []
                broken = _play(plan, Service(cluster, postgres, redis), room, outages)
                if prometheus:
                    report.alerts(fired := prometheus.fired(), outages)
                    broken += alerts_were_right(fired, began, outages, ALERTS)
                return broken + _judge_webhook(backend, postgres.url, outages)
            finally:
                room.closed.set()


def _play(plan: Plan, service: Service, room: Room, outages: list[Outage]) -> list[str]:
    tables = _seat(plan, service, room)
    go_round(tables)
    nobody = Caller.over_http(service.cluster.webs[0].url)
    with nobody.http:
        waiters = Waiters(nobody)
        for name in plan.faults:
            print(f"{name} ...", flush=True)
            fault = KNOWN[name]
            outages.append(outage := Outage(name, fault.down, fault.blocks_moves))
            stage = Stage(**vars(service), room=room, tables=tables, outage=outage)
            with fault.watch(stage):
                waiters.queue()
                _strike(stage, plan)
                outage.broken += waiters.are_matched()
                go_round(tables)
    play_to_the_end(room, tables)
    return list(_judge(service, room, tables, outages))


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


def _strike(stage: Stage, plan: Plan) -> None:
    outage = stage.outage
    outage.playing, outage.struck = sum(table.playing for table in stage.tables), time.time()
    with KNOWN[outage.name].strike(stage):
        outage.on = time.time()
        while not _long_enough(outage, plan, stage.room):
            time.sleep(0.25)
            _probe(outage, stage, plan)
        outage.off = time.time()
    outage.back = time.time()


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
    moves = (each for each in room.exchanges if each.is_move and each.game not in outage.only)
    tried = any(each.started > outage.on for each in moves)
    return outage.down not in CARRIES_ON or tried or lasted > 30


def _judge(
    service: Service, room: Room, tables: list[Table], outages: list[Outage]
) -> Iterator[str]:
    logs, ended = read_logs(service.postgres.url), time.time()
    stalls = dict.fromkeys((outage.name for outage in outages), 0.0)
    lost: Counter[str] = Counter()
    for table in tables:
        game, log = table.view["id"], logs[table.view["id"]]
        times = [event.at for event in log]
        kept = promises.to_be_kept(table.acknowledged, log, outages)
        wrong = [*promises.moves_are_kept(kept, log), *table.surprises, *promises.it_ended(log)]
        if not log or log[-1].type != "game_finished":
            times.append(ended)
        yield from (f"game {game}: {sentence}" for sentence in wrong[:3])
        gone = [told for told in table.acknowledged if told not in kept]
        for outage in outages:
            lost[outage.name] += sum(outage.may_have_lost(told.at) for told in gone)
            _judge_table(outage, table, log, times)
        for name, seconds in promises.stalls(times, outages).items():
            stalls[name] = max(stalls[name], seconds)
    for outage in outages:
        if outage.kept_until < outage.off:
            outage.notes.append(f"{lost[outage.name]} acknowledged moves were lost")
            if not lost[outage.name]:
                outage.broken.append("no move was lost, so it showed nothing")
        wrong = list(promises.answers_were_right(outage, room.exchanges))
        if stalls[outage.name] > STALL_SECONDS:
            wrong.append(f"a table stood still for {stalls[outage.name]:.1f} s afterwards")
        found = outage.broken
        wrong += found[:6] + ([f"and {len(found) - 6} more"] if found[6:] else [])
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


def _judge_table(outage: Outage, table: Table, log: list[Stored], times: list[float]) -> None:
    game = table.view["id"]
    struck = not outage.only or game in outage.only
    wrong = list(promises.clocks_were_fair(log, outage)) if struck else []
    unhindered = outage.down in ("rows", "clock") and game not in outage.only
    if unhindered and (seconds := promises.stall_during(times, outage)) > STALL_SECONDS:
        wrong.append(f"nothing happened for {seconds:.1f} s")
    outage.broken += [f"in game {game}, {sentence}" for sentence in wrong]


def _judge_webhook(backend: Backend, url: str, outages: list[Outage]) -> list[str]:
    backend.recover(read_logs(url))
    print(backend.summary(), flush=True)
    # The logs are read last, so that they hold whatever was told of.
    deliveries = list(backend.deliveries)
    wrong = endings_were_told(read_logs(url), deliveries, outages)
    return [f"webhook: {each}" for each in wrong][:10]
