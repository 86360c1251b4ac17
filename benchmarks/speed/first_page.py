"""What the admin's first page costs as the data grows, and what background audits cost play."""

import asyncio
from datetime import timedelta
from itertools import cycle

from django.db import connection
from django.utils import timezone

from benchmarks.speed import seating, seeding
from benchmarks.speed.long_history import compare
from benchmarks.speed.meter import Cost, figure, percentile
from benchmarks.speed.options import Options
from benchmarks.speed.players import Crowd
from benchmarks.speed.service import Service
from clubs.models import Outcome, Player, Report
from games.models import Game
from games.people import days
from tests.compat.staff import Staff

PASSWORD = "a long way to trump"
_AGAIN = "from games.models import Game; Game.objects.update(audited_at=None)"
_DONE = "from games.models import Game; print(Game.objects.exclude(audited_at=None).count())"


class Site:
    """`size` players and games over 30 days, and a tenth as many reports, one in 100 still open."""

    def __init__(self, service: Service, size: int) -> None:
        self.service, now = service, timezone.now()
        times = cycle(now - timedelta(hours=ago) for ago in range(24 * days.SHOWN))
        with seeding.using(service):
            Player.objects.create_superuser("root", PASSWORD)
            players = Player.objects.bulk_create(
                (Player(created_at=next(times)) for _ in range(size)), batch_size=2000
            )
            over = {"status": "finished", "ended_at": now, "audited_at": now}
            Game.objects.bulk_create(
                (Game(created_at=next(times), **over) for _ in range(size)), batch_size=2000
            )
            Report.objects.bulk_create(
                Report(
                    reporter=players[0],
                    player=each,
                    outcome=Outcome.DISMISSED if number % 100 else Outcome.OPEN,
                )
                for number, each in enumerate(players[::10])
            )
            days.count_unsettled()
            connection.cursor().execute("VACUUM ANALYZE")
        self.staff = Staff(f"http://127.0.0.1:{service.port}", "root", PASSWORD)

    async def cost(self, kind: str) -> Cost:
        cost = Cost(self.service)
        await cost.one_by_one([lambda: asyncio.to_thread(self.staff.page, "/admin/")] * 5)
        return cost


async def the_admin(options: Options) -> None:
    size, rounds, seconds = options.size((10_000, 11, 15), quick=(50, 1, 1))
    async with (
        Service(options.folder, "web alone") as first,
        Service(options.folder, "web alone") as second,
    ):
        await compare("first page", Site(first, size), Site(second, 10 * size), rounds)
    async with Service(options.folder, "embedded") as service:
        if not options.quick:
            service.manage("demo")
        tables = await seating.open_tables(service.port, seating.solo, 4)
        async with Crowd(service.port, tables, think=0.1) as crowd:
            crowd.start()
            await asyncio.sleep(1)
            figure("moves with no audit due", await _waits(crowd, seconds))
            await asyncio.to_thread(service.manage, "shell", "-v0", "-c", _AGAIN)
            figure("moves beside audits", await _waits(crowd, seconds))
        figure("games audited meanwhile", service.manage("shell", "-v0", "-c", _DONE).strip())


async def _waits(crowd: Crowd, seconds: float) -> str:
    tally = await crowd.watch(asyncio.sleep(seconds))
    usual, slow = (percentile(tally.waits, share) * 1000 for share in (0.5, 0.99))
    return f"median {usual:.1f} ms, 99th percentile {slow:.1f} ms, over {len(tally.waits)}"
