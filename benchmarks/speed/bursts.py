"""What other tables feel while somebody asks for heavy work."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable
from contextlib import closing

from benchmarks.speed import seating
from benchmarks.speed.live_tables import BOT_PAUSE_MS, LIVE, THINK_SECONDS
from benchmarks.speed.meter import figure, percentile
from benchmarks.speed.options import Options
from benchmarks.speed.players import Crowd
from benchmarks.speed.quiet_server import ask_for_a_hint
from benchmarks.speed.seating import MOVES_IN_A_HAND, Seated
from benchmarks.speed.service import Service
from benchmarks.speed.wire import Json, Refused, Wire

Request = tuple[str, str, Json | None]


async def beside_bursts(options: Options) -> None:
    # With an empty cache, the web process has to compile the expert for its first hint.
    cache = {} if options.quick else {"NUMBA_CACHE_DIR": str(options.folder / "empty-cache")}
    async with Service(options.folder, **cache) as service:
        await _heavy_requests(service.port, options)
        await _ignored_games(service.port, options)


async def _heavy_requests(port: int, options: Options) -> None:
    hints, sign_ups, reviews, records, hands = options.size((8, 30, 29, 50, 10), quick=(2,) * 5)
    token = await _account(port)
    reviewed = await _played(port, token, reviews, hands=1)
    (recorded,) = await _played(port, token, 1, hands)
    with closing(Wire(port, token)) as wire:
        await wire.post(f"{recorded.path}/leave")
    registrations = [
        ("POST", "/auth/register", {"username": f"player{n}", "password": "a long way to trump"})
        for n in range(sign_ups)
    ]
    bursts: dict[str, tuple[str, list[Request]]] = {
        "registrations": ("", registrations),
        "reviews": (token, [("GET", f"{each.path}/hands/1/review", None) for each in reviewed]),
        "records": (token, [("GET", f"{recorded.path}/record", None)] * records),
    }

    others = await seating.open_tables(port, seating.solo, 4)
    async with Crowd(port, others, think=0.1) as crowd:
        crowd.start()
        await asyncio.sleep(1)
        await worst_wait(crowd, "no burst", asyncio.sleep(2, "2 s"))
        first_hints = _hints(port, reviewed[:hints])
        await worst_wait(crowd, f"{hints} hints before the expert is ready", first_hints)
        for name, (asker, requests) in bursts.items():
            await worst_wait(crowd, f"{len(requests)} {name}", _at_once(port, asker, requests))


async def _ignored_games(port: int, options: Options) -> None:
    count, seconds = options.size((49, 20), quick=(3, 4))

    async def open_and_ignore() -> None:
        ignored = {"token": await _account(port), "bot_level": "expert", "turn_seconds": 1}
        await seating.open_tables(port, seating.solo, count, **ignored)
        await asyncio.sleep(seconds)

    others = await seating.open_tables(port, seating.solo, 10, **LIVE)
    async with Crowd(port, others, THINK_SECONDS) as crowd:
        crowd.start()
        await asyncio.sleep(2)
        tally = await crowd.watch(open_and_ignore())
    usual, worst = (percentile(tally.bot_gaps, share) * 1000 - BOT_PAUSE_MS for share in (0.5, 1))
    lateness = f"other tables' bots at worst {worst:.0f} ms late, median {usual:.0f} ms"
    figure(f"{count} ignored games of one account", lateness)


async def worst_wait(crowd: Crowd, name: str, burst: Awaitable[str]) -> None:
    outcome = asyncio.ensure_future(burst)
    # Half a second more, so that a move which the burst's last moment held up is counted in full.
    tally = await crowd.watch(_and_a_little(outcome))
    worst = percentile(tally.waits, 1) * 1000
    figure(
        name, f"the worst of {len(tally.waits)} moves waited {worst:.0f} ms ({outcome.result()})"
    )


async def _and_a_little(burst: Awaitable[str]) -> None:
    await burst
    await asyncio.sleep(0.5)


async def _hints(port: int, tables: list[Seated]) -> str:
    began = time.monotonic()
    await asyncio.gather(*(ask_for_a_hint(port, table) for table in tables))
    return f"answered after {time.monotonic() - began:.1f} s"


async def _at_once(port: int, token: str, requests: list[Request]) -> str:
    async def send(request: Request) -> str:
        with closing(Wire(port, token)) as wire:
            try:
                await wire.call(*request)
            except Refused as refusal:
                if refusal.status != 503:
                    raise
                return "got a 503"
        return "answered"

    began = time.monotonic()
    answers = Counter(await asyncio.gather(*map(send, requests)))
    counts = ", ".join(f"{count} {answer}" for answer, count in answers.items())
    return f"{counts} in {time.monotonic() - began:.1f} s"


async def _account(port: int) -> str:
    with closing(Wire(port)) as wire:
        return (await seating.guest(wire))["token"]


async def _played(port: int, token: str, count: int, hands: int) -> list[Seated]:
    tables = await seating.open_tables(port, seating.solo, count, token=token)
    async with Crowd(port, tables) as crowd:
        await crowd.play(hands * MOVES_IN_A_HAND)
    return tables
