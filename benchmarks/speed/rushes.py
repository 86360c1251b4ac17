"""What other tables feel while a crowd, or one greedy player, asks for something."""

import asyncio
import time
from collections.abc import Awaitable
from contextlib import closing
from dataclasses import replace
from random import Random
from uuid import UUID

import orjson
import psutil

from benchmarks.speed import seating, seeding
from benchmarks.speed.meter import Cost, figure, median_ratio, note, percentile
from benchmarks.speed.mob import Ask, rush
from benchmarks.speed.options import Options
from benchmarks.speed.players import Crowd
from benchmarks.speed.service import Service, release_source
from benchmarks.speed.wire import Wire
from clubs.models import Club, Membership
from games.engine.commands import MakeBid, PlayCard
from games.engine.rules import Bid
from games.engine.view import seat_view
from games.play.changes import locked
from games.play.tables import end_game


async def beside_rushes(options: Options) -> None:
    count, hands, pages, records = options.size((2000, 1000, 200, 20), quick=(20, 3, 5, 2))
    async with Service(options.folder) as service:
        port = service.port
        with seeding.using(service):
            guests = [seeding.guest() for _ in range(count)]
            long, short = (f"/games/{_ended(guests[n], size)}" for n, size in enumerate((hands, 1)))
            own = [f"/games/{seeding.solo(each)}" for each in guests[: count * 3 // 4]]
            tokens = [each.token for each in guests]
            with closing(Wire(port, tokens[0])) as wire:
                daily = orjson.loads(await wire.call("GET", "/tournaments/daily"))["id"]
                club = Club.objects.get(pk=(await wire.post("/clubs", name="Watchers"))["id"])
            members = guests[1 : count // 2 + 1]
            Membership.objects.bulk_create(Membership(club=club, player=g.player) for g in members)
        watched = await seating.open_tables(
            port, seating.solo, 1, token=tokens[0], club=str(club.pk)
        )
        others = await seating.open_tables(port, seating.solo, 4)
        await service.settle()

        streams = [Ask(token, "GET", "/me/stream") for token in tokens[: len(own)]]
        streams += [Ask(tokens[n], "GET", f"{game}/stream?after=0") for n, game in enumerate(own)]
        watching = [Ask(each.token, "GET", f"{watched[0].path}/stream") for each in members]
        events = [
            Ask(tokens[0], "GET", f"{long}/events?after={n}&limit=1000") for n in range(pages)
        ]
        entries = [Ask(token, "POST", f"/tournaments/{daily}/play") for token in tokens]
        async with Crowd(port, others, think=0.1) as crowd:
            crowd.start()
            await _felt(crowd, "no rush", asyncio.sleep(3, "3 s"))
            await _felt(crowd, f"{len(streams):,} streams reconnect", rush(port, streams))
            async with Crowd(port, watched, think=0.5) as stars:
                stars.start()
                await _felt(crowd, f"{len(members):,} watch one table", rush(port, watching, 10))
            await _felt(crowd, f"one player asks for {pages} pages of events", rush(port, events))
            asked = [Ask(tokens[0], "GET", f"{long}/record")] * records
            beside = _beside(service, asked, Ask(tokens[1], "GET", f"{short}/record"))
            await _felt(crowd, f"one asks {records} times for a record of {hands:,} hands", beside)
            await _felt(crowd, f"{count:,} enter the daily", rush(port, entries))
            queueing = [Ask(token, "POST", "/queue") for token in tokens]
            await _felt(crowd, f"{count:,} join the queue", rush(port, queueing, 5))


async def entering_the_daily(options: Options) -> None:
    count, rounds = options.size((40, 7), quick=(2, 1))
    async with (
        Service(options.folder, "web alone") as ours,
        Service(options.folder, "web alone", release_source()) as release,
    ):
        costs = []
        for _ in range(1 + rounds):
            first, second = [await _entries(side, count) for side in (ours, release)]
            note(f"{first} against {second}")
            costs.append((first.cpu_ms, second.cpu_ms))
    figure("entering the daily", f"{percentile([ms for ms, _ in costs[1:]], 0.5):.1f} CPU-ms")
    median_ratio("against the release", costs[1:])


async def _entries(service: Service, count: int) -> Cost:
    with closing(Wire(service.port)) as wire:
        tokens = [(await seating.guest(wire))["token"] for _ in range(count)]
        daily = orjson.loads(await wire.call("GET", "/tournaments/daily"))["id"]

        async def enter() -> int:
            for token in tokens:
                wire.token = token
                await wire.post(f"/tournaments/{daily}/play")
            return count

        await (cost := Cost(service)).all_of(enter())
    return cost


async def _felt(crowd: Crowd, name: str, work: Awaitable[str]) -> None:
    outcome = asyncio.ensure_future(work)
    tally = await crowd.watch(asyncio.wait([outcome]))
    wait, delay = (percentile(each, 1) * 1000 for each in (tally.waits, tally.delays))
    worst = f"the worst of {len(tally.waits)} moves waited {wait:.0f} ms"
    figure(name, f"{worst}, and streams ran at most {delay:.0f} ms late ({outcome.result()})")


async def _beside(service: Service, greedy: list[Ask], other: Ask) -> str:
    web, rushing = (
        psutil.Process(service.pids["web"]),
        asyncio.create_task(rush(service.port, greedy)),
    )
    await asyncio.sleep(1.5)
    with closing(Wire(service.port, other.token)) as wire:
        began = time.monotonic()
        await wire.call(other.method, other.path)
        waited, memory = time.monotonic() - began, web.memory_info().rss
    while not rushing.done():
        memory = max(memory, web.memory_info().rss)
        await asyncio.sleep(0.05)
    return f"another's waited {waited:.1f} s, at {memory / 2**20:.0f} MB; {rushing.result()}"


def _ended(host: seeding.Guest, hands: int) -> UUID:
    """Everyone overbids, so that nobody reaches the target."""
    game, rng = seeding.solo(host), Random(1)
    for hand in range(1, hands + 1):
        with locked(game) as table:
            while table.state.hand_number == hand and not table.state.over:
                view = seat_view(table.state, table.state.to_move)
                move = (
                    MakeBid(view.seat, Bid(6, False), None)
                    if view.phase == "bidding"
                    else PlayCard(view.seat, rng.choice(view.legal_cards), None)
                )
                table.perform(replace(move, by="player" if view.seat == "south" else "bot"))
    assert len(table.state.scoresheet) == hands
    if not table.state.over:
        end_game(game_id=game)
    return game
