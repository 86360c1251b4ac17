"""The whole service under load: what a move costs, and how many live tables it carries."""

import asyncio
import time

from benchmarks.speed import floor, seeding
from benchmarks.speed.meter import Cost, note, percentile, ratio, verdict
from benchmarks.speed.players import Tally, seat_everyone
from benchmarks.speed.stack import Stack
from benchmarks.speed.wire import Wire

FLAT_OUT_TABLES = 20
BLOCK_SECONDS = 5
FEWEST_LIVE, LIVE_STEP, MOST_LIVE = 80, 20, 600
LIVE_SECONDS = 20


async def flat_out(stack: Stack) -> None:
    """Each table's cost is set against the floor's under as many clients, in alternate blocks."""
    token, tallies = seeding.guest().token, floor.create_tallies(FLAT_OUT_TABLES)
    tables = [seeding.duo() for _ in range(FLAT_OUT_TABLES)]
    with stack.web() as web, stack.bots():
        bare, move, tally = Cost(stack), Cost(stack), Tally()
        await _hammer(web.port, token, tallies, 1)
        for _ in range(4):
            await bare.all_of(_hammer(web.port, token, tallies, BLOCK_SECONDS))
            async with asyncio.TaskGroup() as group:
                players = seat_everyone(group, web.port, tables, tally)
                await asyncio.sleep(1)
                await move.all_of(_watch(tally, BLOCK_SECONDS))
                _stop(players)
            await asyncio.sleep(1)
    note(f"the floor: {bare}")
    note(f"a move:    {move}, {move.count / 4 / BLOCK_SECONDS:.0f} a second")
    ratio("CPU of a move at 20 Duo tables against the floor", move.cpu_ms / bare.cpu_ms, 0.85)


async def live_tables(stack: Stack) -> None:
    """Add tables, half solo and half Duo, until moves arrive late or the bots fall behind."""
    carried, tally = 0, Tally()
    players: list[asyncio.Task[None]] = []
    with stack.web() as web, stack.bots():
        async with asyncio.TaskGroup() as group:
            for count in range(FEWEST_LIVE, MOST_LIVE + 1, LIVE_STEP):
                tables = await asyncio.to_thread(_live_tables, count - carried)
                players += seat_everyone(group, web.port, tables, tally, think=1)
                await asyncio.sleep(5)
                cost = Cost(stack)
                await cost.all_of(_watch(tally, LIVE_SECONDS))
                delay = percentile(tally.delays, 0.99) * 1000
                late = (percentile(tally.bot_gaps, 0.99) - 1) * 1000
                note(f"{count} tables: p99 {delay:.0f} ms, bots p99 {late:.0f} ms late, {cost}")
                if delay >= 100 or late >= 250:
                    break
                carried = count
            _stop(players)
    verdict("live tables with p99 under 100 ms", str(carried), "200", carried >= 200)


def _live_tables(count: int) -> list[seeding.Seated]:
    kinds = [seeding.solo, seeding.duo] * (count // 2)
    return [kind(bot_level="expert", pace="normal") for kind in kinds]


async def _watch(tally: Tally, seconds: float) -> int:
    tally.clear()
    await asyncio.sleep(seconds)
    return tally.moves


async def _hammer(port: int, token: str, paths: list[str], seconds: float) -> int:
    async def post_again_and_again(path: str) -> int:
        wire, count = await Wire.open(port, token), 0
        while time.monotonic() < until:
            await wire.call("POST", path, {"card": "AS", "turn": count})
            count += 1
        wire.close()
        return count

    until = time.monotonic() + seconds
    return sum(await asyncio.gather(*map(post_again_and_again, paths)))


def _stop(players: list[asyncio.Task[None]]) -> None:
    for player in players:
        player.cancel()
