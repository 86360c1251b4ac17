"""Far more tables than the machine can carry, and a web process's memory over a long spell."""

import asyncio
import time
from contextlib import closing

import psutil

from benchmarks.speed import seating
from benchmarks.speed.live_tables import LIVE, THINK_SECONDS
from benchmarks.speed.meter import figure, percentile
from benchmarks.speed.options import Options
from benchmarks.speed.players import Crowd
from benchmarks.speed.seating import Seated
from benchmarks.speed.service import Service
from benchmarks.speed.wire import Refused, Wire

#: Everyone comes from one address.
_NO_CAP = "new players=1000000, join codes from one address=1000000"


async def far_too_many_tables(options: Options) -> None:
    count, seconds = options.size((1500, 60), quick=(4, 3))
    async with Service(options.folder) as service:
        waiting = {"turn_seconds": 10, "accept": False}
        tables = await seating.open_tables(service.port, seating.duo, count, **LIVE, **waiting)
        asked: list[bool] = []
        async with Crowd(service.port, tables, lean=True) as crowd:
            crowd.start()
            starting = asyncio.gather(*(_start(service.port, tables[n::8]) for n in range(8)))
            early = await crowd.watch(starting)
            tally = await crowd.watch(_ask_for_games(service.port, seconds, asked))
    late = percentile(tally.delays, 0.99)
    figure(
        f"{count:,} tables", f"{tally.moves / seconds:.0f} moves a second, p99 {late:.1f} s late"
    )
    figure("players timed out who answered at once", str(early.timeouts + tally.timeouts))
    figure("new games refused", f"{asked.count(False)} of {len(asked)}")


async def _start(port: int, tables: list[Seated]) -> None:
    for table in tables:
        with closing(Wire(port, table.tokens[1])) as wire:
            await wire.post(f"/invites/{table.invite}/accept")


async def _ask_for_games(port: int, seconds: float, opened: list[bool]) -> None:
    end = time.monotonic() + seconds
    with closing(Wire(port)) as wire:
        await seating.guest(wire)
        while time.monotonic() < end:
            try:
                opened.append(bool(await seating.solo(wire, wire.token)))
            except Refused:
                opened.append(False)
            await asyncio.sleep(1)


async def memory_over_time(options: Options) -> None:
    """Each minute has new players at new tables, so that nothing keyed by either can hide."""
    count, minutes, seconds = options.size((60, 30, 60), quick=(2, 3, 1))
    async with Service(options.folder, SPADES_RATE_LIMITS="on", SPADES_LIMITS=_NO_CAP) as service:
        sizes, web = [], psutil.Process(service.pids["web"])
        for _ in range(minutes):
            minute = asyncio.create_task(asyncio.sleep(seconds))
            tables = await seating.open_tables(service.port, seating.duo, count, **LIVE)
            async with Crowd(service.port, tables, THINK_SECONDS, lean=True) as crowd:
                crowd.start()
                await crowd.watch(minute)
                sizes.append(web.memory_info().rss / 2**20)
    figure("the web process's MB, minute by minute", " ".join(f"{size:.0f}" for size in sizes))
    third = minutes // 3
    rise = (sizes[-1] - sizes[third - 1]) / (minutes - third)
    figure(f"from minute {third} to {minutes}", f"{rise:+.2f} MB a minute")
