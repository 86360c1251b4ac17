"""What a further web process costs when it streams none of the tables that are playing."""

from contextlib import ExitStack
from statistics import median

from benchmarks.speed import seating
from benchmarks.speed.flat_out import first_hand
from benchmarks.speed.meter import Cost, figure, median_ratio, note
from benchmarks.speed.options import Options
from benchmarks.speed.quiet_server import hold_streams
from benchmarks.speed.service import Service, release_source


async def a_further_web_process(options: Options) -> None:
    tables, rounds = options.size((20, 9), quick=(2, 1))
    async with (
        Service(options.folder) as alone,
        Service(options.folder) as ours,
        Service(options.folder, source=release_source()) as release,
    ):
        with ExitStack() as held:
            for service in (ours, release):
                # It streams one game that never moves, or it would not listen at all.
                port = service.add_web("bystander")
                await hold_streams(held, port, await seating.open_tables(port, seating.solo, 1))
            costs = []
            for _ in range(1 + rounds):
                each = [await first_hand(s, seating.duo, tables) for s in (alone, ours, release)]
                note(" against ".join(map(str, each)))
                costs.append(each)
    without, beside, released = zip(*costs[1:], strict=True)
    for what, side in (("this code", beside), ("the release", released)):
        figure(f"its own CPU on {what}", f"{median(map(_share, side)):.2%} of the rest")
    pairs = zip(beside, without, strict=True)
    median_ratio("all CPU a move, with it and without", [(a.cpu_ms, b.cpu_ms) for a, b in pairs])


def _share(cost: Cost) -> float:
    return cost.used["bystander"] / (cost.used.total() - cost.used["bystander"])
