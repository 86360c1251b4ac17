"""What each mechanism on a move's path earns: the same load with it switched off."""

from benchmarks.speed import seating
from benchmarks.speed.flat_out import take_turns
from benchmarks.speed.meter import median_ratio
from benchmarks.speed.options import Options
from benchmarks.speed.service import Service
from benchmarks.speed.switches import SWITCHES


async def without_each(options: Options) -> None:
    async with Service(options.folder) as whole:
        for name in options.size([*SWITCHES], quick=[*SWITCHES][:1]):
            async with Service(options.folder, without=name) as lacking:
                costs = await take_turns([(lacking, False), (whole, False)], seating.duo, options)
            median_ratio(f"without {name}", costs)
