"""What a large league's draw costs other tables, and what presence costs idle streams."""

import asyncio
import re
import time
from contextlib import ExitStack, closing

import httpx

from benchmarks.speed import seating
from benchmarks.speed.meter import figure, median_ratio, note, percentile
from benchmarks.speed.mob import Ask, rush
from benchmarks.speed.options import Options
from benchmarks.speed.players import Crowd
from benchmarks.speed.quiet_server import hold_streams
from benchmarks.speed.service import Service
from benchmarks.speed.wire import Wire

_TOKEN = "for-the-benchmark-alone"
_METRICS = {"SPADES_METRICS_TOKEN": _TOKEN}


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
        Service(options.folder, "web alone", **_METRICS) as ours,
        Service(options.folder, "web alone", without="presence and friends", **_METRICS) as bare,
    ):
        own, theirs = [
            await seating.open_tables(side.port, seating.solo, count // 2) for side in (ours, bare)
        ]
        # One process may not open enough files to hold both sides' streams.
        paths = [(t.tokens[0], path) for t in theirs for path in (f"{t.path}/stream", "/me/stream")]
        asks = [Ask(token, "GET", path) for token, path in paths]
        with ExitStack() as held:
            await hold_streams(held, ours.port, own)
            holding = asyncio.create_task(rush(bare.port, asks, stay=(spells + 4) * seconds))
            while await _open_streams(bare) < count:
                await asyncio.sleep(seconds / 5)
            await asyncio.sleep(seconds)
            costs = []
            for _ in range(spells):
                before = [side.cpu() for side in (ours, bare)]
                await asyncio.sleep(seconds)
                used = [side.cpu() - was for side, was in zip((ours, bare), before, strict=True)]
                costs.append(tuple(each.total() / seconds / 1e4 for each in used))
                note("{:.1f}% of a core against {:.1f}%".format(*costs[-1]))
            assert await _open_streams(ours) == await _open_streams(bare) == count
            await holding
    median_ratio(f"{count:,} idle streams, against no presence and no friends", costs)


async def _open_streams(service: Service) -> int:
    headers = {"Authorization": f"Bearer {_TOKEN}"}
    async with httpx.AsyncClient(headers=headers, trust_env=False, timeout=60) as client:
        metrics = (await client.get(f"http://127.0.0.1:{service.port}/metrics")).text
    return int(float(re.search(r"^spades_open_streams (.+)$", metrics, re.MULTILINE)[1]))
