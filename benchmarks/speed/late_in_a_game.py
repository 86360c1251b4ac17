"""A move in hand 100 against one in hand 1. No worker runs: bots are moved between the rounds."""

from contextlib import closing

from benchmarks.speed import seeding
from benchmarks.speed.meter import Cost, median_ratio, note
from benchmarks.speed.options import Options
from benchmarks.speed.service import Service
from benchmarks.speed.wire import Wire

CARDS_IN_A_HAND = 13


async def late_in_a_game(options: Options) -> None:
    games, hand = options.size((20, 100), quick=(2, 3))
    async with Service(options.folder, "web alone") as service:
        with seeding.using(service):
            host = seeding.guest()
            early, late, warming = ([seeding.solo(host) for _ in range(games)] for _ in range(3))
            for game in late:
                seeding.next_play(game, in_hand=hand)
            with closing(Wire(service.port, host.token)) as wire:
                for _ in range(3):
                    await Cost(service).one_by_one(seeding.plays(wire, warming))
                await service.settle()
                rounds = []
                for _ in range(CARDS_IN_A_HAND):
                    requests = seeding.plays(wire, late), seeding.plays(wire, early)
                    rounds.append(costs := (Cost(service), Cost(service)))
                    for cost, plays in zip(costs, requests, strict=True):
                        await cost.one_by_one(plays)
    for number, costs in zip((hand, 1), zip(*rounds, strict=True), strict=True):
        note(f"hand {number}: {sorted(costs, key=lambda cost: cost.cpu_ms)[len(costs) // 2]}")
    ratios = [(later.cpu_ms, first.cpu_ms) for later, first in rounds]
    median_ratio(f"a move in hand {hand} against one in hand 1", ratios)
