"""How many tables at a human pace are served promptly, by this code and by the release."""

import asyncio
import math
from functools import partial

from benchmarks.speed import seating
from benchmarks.speed.meter import Cost, figure, note, percentile
from benchmarks.speed.options import Options
from benchmarks.speed.players import Crowd, Tally
from benchmarks.speed.seating import Seated
from benchmarks.speed.service import Layout, Service, release_source

LIVE = {"bot_level": "expert", "pace": "normal"}
BOT_PAUSE_MS, THINK_SECONDS = 1000, 1
#: At the 99th percentile: from a move to its stream, and from the end of a bot's pause to its move.
MOST_DELAY_MS, MOST_LATENESS_MS = 100, 250


class Search:
    """Double the tables until they are too many, then bisect to within a tenth."""

    def __init__(self, name: str, service: Service, first: int, lean: bool = False) -> None:
        self.name, self.service, self.first, self.lean = name, service, first, lean
        self.carried, self.too_many = 0, math.inf
        self.settings = LIVE
        self._tables: list[Seated] = []

    @property
    def done(self) -> bool:
        return self.too_many - self.carried <= max(5, self.carried / 10)

    async def step(self, seconds: float) -> None:
        if self.too_many == math.inf:
            count = 2 * self.carried or self.first
        else:
            count = int(self.carried + self.too_many) // 2
        await self.trial(count, seconds)

    async def trial(self, count: int, seconds: float) -> None:
        tally, cost = await self._watch(count, seconds)
        delay = percentile(tally.delays, 0.99) * 1000
        late = percentile(tally.bot_gaps, 0.99) * 1000 - BOT_PAUSE_MS
        note(f"{self.name}, {count} tables: p99 {delay:.0f} ms, bots {late:.0f} ms late, {cost}")
        if tally.refusals:
            note(f"{tally.refusals} moves got a 503")
        if delay < MOST_DELAY_MS and late < MOST_LATENESS_MS and not tally.refusals:
            self.carried = count
        else:
            self.too_many = count

    async def _watch(self, count: int, seconds: float) -> tuple[Tally, Cost]:
        port, cost = self.service.port, Cost(self.service)
        pairs = math.ceil((count - len(self._tables)) / 2)
        solos = await seating.open_tables(port, seating.solo, pairs, **self.settings)
        duos = await seating.open_tables(port, seating.duo, pairs, **self.settings)
        self._tables += [table for pair in zip(solos, duos, strict=True) for table in pair]

        async with Crowd(port, self._tables[:count], THINK_SECONDS, self.lean) as crowd:

            async def moves() -> int:
                await asyncio.sleep(seconds)
                return crowd.tally.moves

            crowd.start()
            await asyncio.sleep(3)
            tally = await crowd.watch(cost.all_of(moves()))
        # The bots stop when a person is next to move.
        await self.service.settle()
        return tally, cost


async def _against_the_release(layout: Layout, first: int, options: Options) -> None:
    first, seconds = options.size((first, 10), quick=(4, 2))
    async with (
        Service(options.folder, layout, release_source()) as release,
        Service(options.folder, layout) as service,
    ):
        ours = Search("this code", service, first, lean=True)
        theirs = Search("release", release, first)
        while searching := [search for search in (ours, theirs) if not search.done]:
            for search in searching:
                await search.step(seconds)
            if options.quick:  # one trial finds no limit, so there is no figure to give
                return
    figure("live tables", f"{ours.carried}; on the release {theirs.carried}")
    if theirs.carried:
        figure("against the release", f"{ours.carried / theirs.carried:.2f} x")


async def masters(options: Options) -> None:
    """The last trial has more tables than two cores could give a master's whole thought."""
    counts, seconds = options.size(((50, 300, 500), 10), quick=((4,), 2))
    async with Service(options.folder) as service:
        search = Search("masters", service, counts[0], lean=True)
        search.settings = LIVE | {"bot_level": "master"}
        for count in counts:
            await search.trial(count, seconds)
    figure("tables with masters", f"{search.carried} passed, of {counts[-1]} tried")


on_postgres = partial(_against_the_release, "full", 160)
embedded = partial(_against_the_release, "embedded", 120)
