"""A server with little to do: what idle streams cost, and how punctual the clock is."""

import asyncio
import time
from datetime import datetime
from typing import Any

import orjson
import psutil
from django.db import connection

from benchmarks.speed import seeding
from benchmarks.speed.meter import note, percentile, verdict
from benchmarks.speed.stack import Stack
from benchmarks.speed.wire import Wire

STREAMS = 2000
TIMEOUTS = 60


async def idle_streams(stack: Stack) -> None:
    """A thousand players, each with their game's stream and their own."""
    tables = [seeding.solo() for _ in range(STREAMS // 2)]
    wires: list[Wire] = []
    with stack.web() as web:
        stack.settle()

        async def open_streams(table: seeding.Seated) -> None:
            for path in (f"{table.path}/stream", "/me/stream"):
                wires.append(wire := await Wire.open(web.port, table.guests[0].token))
                await wire.follow(path, lambda name, data: None)

        readings = []
        for upto in (50, len(tables)):
            for start in range(len(wires) // 2, upto, 50):
                await asyncio.gather(*map(open_streams, tables[start : start + 50]))
            readings.append(await _footprint(stack, web, f"{len(wires)} streams"))
        still_open = sum(not wire.transport.is_closing() for wire in wires)
        seeding.next_play(tables[0])
        asker = await Wire.open(web.port, tables[0].guests[0].token)
        await _first_hint(asker, tables[0].path)
        await _footprint(stack, web, "after a hint has loaded the expert")
        for wire in wires:
            wire.close()
    (_, *few), (megabytes, *many) = readings
    met = megabytes < 200 and many <= few and still_open == STREAMS
    figure = f"{megabytes} MB, {many[0]} threads, {many[1]} connections"
    verdict(f"{still_open} idle streams", figure, "under 200 MB, the rest flat", met)


async def punctual_clock(stack: Stack) -> None:
    """One-second clocks that nobody answers, a few tables at a time."""
    marks: list[tuple[float, float]] = []
    with stack.web() as web, stack.bots():
        while len(marks) < TIMEOUTS:
            tables = [seeding.solo(bot_level="expert", turn_seconds=1) for _ in range(3)]
            marks += await asyncio.gather(*(_time_out(web.port, table) for table in tables))
            seeding.clear_tables()
    logged, arrived = zip(*marks, strict=True)
    note(f"logged {min(logged):.0f} to {max(logged):.0f} ms after the deadline")
    note(f"on the stream after {percentile(arrived, 0.5):.0f} ms (median), over {len(marks)}")
    met = min(logged) >= 0 and max(arrived) <= 250
    verdict("the latest timeout", f"{max(arrived):.0f} ms", "0 to 250 ms", met)


async def _footprint(stack: Stack, web: Any, when: str) -> tuple[int, int, int]:
    before, seconds = stack.cpu(), 12
    await asyncio.sleep(seconds)
    busy = (stack.cpu() - before).total() / seconds / 1e4
    process = psutil.Process(web.child.pid)
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()"
        )
        (links,) = cursor.fetchone()
    megabytes, threads = process.memory_info().rss // 10**6, process.num_threads()
    note(f"{when}: {megabytes} MB, {threads} threads, {links} connections, {busy:.1f}% of a core")
    return megabytes, threads, links


async def _first_hint(asker: Wire, game: str) -> None:
    while True:
        try:
            await asker.call("GET", f"{game}/hint")
            return
        except RuntimeError as refusal:
            if "warming up" not in str(refusal):
                raise
        await asyncio.sleep(0.5)


async def _time_out(port: int, table: seeding.Seated) -> tuple[float, float]:
    """The milliseconds from the deadline to the timeout's `at`, and to its arrival."""
    result: asyncio.Future[tuple[float, float]] = asyncio.get_running_loop().create_future()
    deadlines: list[float] = []

    def heard(name: str, data: bytes) -> None:
        message = orjson.loads(data)
        if name == "view" and message["turn"]["deadline"]:
            deadlines.append(datetime.fromisoformat(message["turn"]["deadline"]).timestamp())
        elif not name and message["data"].get("by") == "timeout" and not result.done():
            at = datetime.fromisoformat(message["at"]).timestamp()
            result.set_result(((at - deadlines[-1]) * 1000, (time.time() - deadlines[-1]) * 1000))

    wire = await Wire.open(port, table.guests[0].token)
    await wire.follow(f"{table.path}/stream", heard)
    try:
        return await asyncio.wait_for(result, 30)
    finally:
        wire.close()
