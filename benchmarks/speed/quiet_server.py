"""A server with little to do: what idle streams cost, and how punctual the clock is."""

import asyncio
import resource
import time
from contextlib import ExitStack, closing
from datetime import datetime

import orjson
import psutil
import psycopg

from benchmarks.speed import seating
from benchmarks.speed.meter import figure, note, percentile
from benchmarks.speed.options import Options, Skipped
from benchmarks.speed.seating import Seated
from benchmarks.speed.service import Service
from benchmarks.speed.wire import Refused, Wire


async def idle_streams(options: Options) -> None:
    """Each player has their game's stream and their own. The wait takes in a heartbeat."""
    few, many, seconds = options.size((100, 10_000, 12), quick=(4, 40, 1))
    if (files := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) < many * 1.5:
        raise Skipped(f"{many:,} streams need more open files than `ulimit -Hn` allows, {files}.")
    async with Service(options.folder, "web alone") as service:
        tables = await seating.open_tables(service.port, seating.solo, many // 2)
        with ExitStack() as held:
            wires = await hold_streams(held, service.port, tables[: few // 2])
            note(f"{few} streams: {await _footprint(service, seconds / 3)}")
            wires += await hold_streams(held, service.port, tables[few // 2 :])
            footprint = await _footprint(service, seconds)
            figure(f"{sum(wire.is_open for wire in wires):,} idle streams", footprint)
            await ask_for_a_hint(service.port, await _first_on_turn(service.port, tables))
            figure("once a hint has loaded the expert", f"{_megabytes(service)} MB")


async def hold_streams(held: ExitStack, port: int, tables: list[Seated]) -> list[Wire]:
    async def hold(path: str, token: str) -> Wire:
        wire = held.enter_context(closing(Wire(port, token)))
        await wire.follow(path, lambda name, data: None)
        return wire

    wanted = [
        (path, table.tokens[0])
        for table in tables
        for path in (f"{table.path}/stream", "/me/stream")
    ]
    wires = []
    for start in range(0, len(wanted), 50):
        wires += await asyncio.gather(*(hold(*each) for each in wanted[start : start + 50]))
    return wires


async def _first_on_turn(port: int, tables: list[Seated]) -> Seated:
    """No bot moves here, so only a player who bids first may ask for a hint."""
    for table in tables:
        with closing(Wire(port, table.tokens[0])) as wire:
            if orjson.loads(await wire.call("GET", table.path))["turn"]["seat"] == "south":
                return table
    raise Skipped("No player was dealt the first bid.")


async def ask_for_a_hint(port: int, table: Seated) -> None:
    """Ask until the expert has warmed up. It must be the player's turn."""
    with closing(Wire(port, table.tokens[0])) as wire:
        await wire.post(f"{table.path}/look")
        for _ in range(300):
            try:
                await wire.call("GET", f"{table.path}/hint")
                return
            except Refused as refusal:
                if refusal.status != 503:
                    raise
            await asyncio.sleep(1)
    raise TimeoutError("Hints never warmed up.")


async def _footprint(service: Service, seconds: float) -> str:
    before = service.cpu()
    await asyncio.sleep(seconds)
    busy = (service.cpu() - before).total() / seconds / 1e4
    with psycopg.connect(service.database_url) as database:
        ((links,),) = database.execute(
            "SELECT count(*) - 1 FROM pg_stat_activity WHERE backend_type = 'client backend'"
        )
    threads = psutil.Process(service.pids["web"]).num_threads()
    return (
        f"{_megabytes(service)} MB, {threads} threads, {links} connections, {busy:.1f}% of a core"
    )


def _megabytes(service: Service) -> int:
    web = psutil.Process(service.pids["web"])
    return sum(each.memory_info().rss for each in (web, *web.children(recursive=True))) // 10**6


async def punctual_clock(options: Options) -> None:
    """One-second clocks that nobody answers, a few tables at a time."""
    marks: list[tuple[float, float]] = []
    async with Service(options.folder) as service:
        while len(marks) < options.size(60, quick=5):
            marks += await asyncio.gather(*(_time_out(service.port, n / 5) for n in range(5)))
    logged, arrived = zip(*marks, strict=True)
    figure(f"{len(marks)} timeouts", f"logged {min(logged):.0f} to {max(logged):.0f} ms late")
    figure(
        "on the stream", f"median {percentile(arrived, 0.5):.0f} ms, worst {max(arrived):.0f} ms"
    )


async def _time_out(port: int, after: float) -> tuple[float, float]:
    """The milliseconds from a new table's deadline to the timeout's `at`, and to its arrival."""
    result: asyncio.Future[tuple[float, float]] = asyncio.get_running_loop().create_future()
    deadlines: dict[int, float] = {}

    def heard(name: bytes, data: bytes) -> None:
        message = orjson.loads(data)
        if name == b"view" and (turn := message["turn"]) and turn["deadline"]:
            deadlines[turn["number"]] = datetime.fromisoformat(turn["deadline"]).timestamp()
        elif not name and message["data"].get("by") == "timeout":
            deadline = deadlines.get(message["data"]["turn"])
            if deadline and not result.done():
                at = datetime.fromisoformat(message["at"]).timestamp()
                result.set_result(((at - deadline) * 1000, (time.time() - deadline) * 1000))

    await asyncio.sleep(after)
    with closing(Wire(port)) as wire:
        table = await seating.solo(wire, bot_level="expert", turn_seconds=1)
        with closing(Wire(port, wire.token)) as stream:
            await stream.follow(f"{table.path}/stream", heard)
            await asyncio.wait_for(result, 30)
        await wire.post(f"{table.path}/leave")
    return result.result()
