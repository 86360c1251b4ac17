"""What a large league's draw costs other tables, and what presence costs idle streams."""

import asyncio
import time
from contextlib import ExitStack, closing

from benchmarks.speed import seating
from benchmarks.speed.meter import figure, median_ratio, note, percentile
from benchmarks.speed.options import Options
from benchmarks.speed.players import Crowd
from benchmarks.speed.quiet_server import hold_streams
from benchmarks.speed.service import Service
from benchmarks.speed.wire import Wire


async def a_swiss_round(options: Options) -> None:
    pairs, rounds = options.size((128, 7), quick=(4, 2))
    for layout, name in (("full", "PostgreSQL"), ("embedded", "SQLite")):
        async with Service(options.folder, layout) as service:
            others = await seating.open_tables(service.port, seating.solo, 4)
            with closing(Wire(service.port)) as wire:
                league = await _entered(wire, pairs)
                async with Crowd(service.port, others, think=0.05) as crowd:
                    crowd.start()
                    felt = [await _round(wire, crowd, league, n + 1) for n in range(rounds)]
        took, waits = zip(*felt, strict=True)
        figure(
            f"{rounds} Swiss rounds of {pairs} pairs on {name}",
            f"median {percentile(took, 0.5):.2f} s, worst {max(took):.2f} s; "
            f"the worst move beside them waited {max(waits) * 1000:.0f} ms",
        )


async def _entered(wire: Wire, pairs: int) -> str:
    """Leaves the wire signed in as the organiser."""
    organiser, ids = await seating.guest(wire), []
    club = await wire.post("/clubs", name="Swiss")
    for _ in range(2 * pairs):
        ids.append((await seating.guest(wire))["player"]["id"])
        await wire.post("/clubs/join", code=club["join_code"])
    wire.token = organiser["token"]
    made = await wire.post("/leagues", club=club["id"], name="Swiss", format="swiss")
    for place in range(pairs):
        await wire.post(f"/leagues/{made['id']}/pairs", players=ids[2 * place : 2 * place + 2])
    return f"/leagues/{made['id']}"


async def _round(wire: Wire, crowd: Crowd, league: str, number: int) -> tuple[float, float]:
    async def opened() -> tuple[dict, float]:
        began = time.monotonic()
        answer = await wire.post(f"{league}/rounds", number=number)
        took = time.monotonic() - began
        await asyncio.sleep(0.5)  # for the moves that it held up
        return answer, took

    opening = asyncio.ensure_future(opened())
    tally = await crowd.watch(asyncio.wait([opening]))
    answer, took = opening.result()
    for place, match in enumerate(answer["schedule"][-1]["matches"]):
        ruling = {"winner": match["pairs"][place % 2], "reason": "To get on"}
        await wire.post(f"{league}/matches/{match['id']}/ruling", **ruling)
    return took, max(tally.waits)


async def presence(options: Options) -> None:
    """Both sides hold their streams at once, so that they share the machine's moods."""
    count, spells, seconds = options.size((10_000, 9, 10), quick=(20, 1, 1))
    async with (
        Service(options.folder, "web alone") as ours,
        Service(options.folder, "web alone", without="presence and friends") as bare,
    ):
        with ExitStack() as held:
            for side in (ours, bare):
                tables = await seating.open_tables(side.port, seating.solo, count // 2)
                await hold_streams(held, side.port, tables)
            await asyncio.sleep(seconds)
            costs = []
            for _ in range(spells):
                before = [side.cpu() for side in (ours, bare)]
                await asyncio.sleep(seconds)
                used = [side.cpu() - was for side, was in zip((ours, bare), before, strict=True)]
                costs.append(tuple(each.total() / seconds / 1e4 for each in used))
                note("{:.1f}% of a core against {:.1f}%".format(*costs[-1]))
    median_ratio(f"{count:,} idle streams, against no presence and no friends", costs)
