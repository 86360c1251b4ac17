"""How fast the feed is read, what that costs other tables, and what voiding a game costs."""

import asyncio
import time
from contextlib import closing
from functools import partial
from uuid import UUID

import orjson
import psutil
from django.db import connection
from django.db.models import F

from benchmarks.speed import seating, seeding
from benchmarks.speed.bursts import worst_wait
from benchmarks.speed.long_history import WARMING_ROUNDS, compare, copy_game, ten_hands
from benchmarks.speed.meter import Cost, figure, note
from benchmarks.speed.options import Options
from benchmarks.speed.players import Crowd
from benchmarks.speed.service import Service
from benchmarks.speed.wire import Wire
from clubs.models import Player
from common.db import write_transaction
from games.engine.commands import Leave
from games.engine.seats import SEATS
from games.engine.settings import Settings
from games.features.service import feed, keys, players
from games.features.service.models import FeedEntry
from games.lobby import arranging
from games.models import Game
from games.play.changes import locked

PAGES = {"a page": "limit=200", "a page with events": "limit=20&events=true"}
VOIDS_A_ROUND = 3


class Warehouse:
    """Rated games to make void, and after them `later` rated games and `long` of ten hands."""

    def __init__(self, service: Service, later: int, long: int, rounds: int) -> None:
        self.service = service
        with seeding.using(service):
            four = [players.find_or_make(external_id=seat)[0] for seat in SEATS]
            voids = VOIDS_A_ROUND * (WARMING_ROUNDS + rounds)
            self.to_void = [_rated_game(four) for _ in range(voids)]
            for _ in range(later):
                _rated_game(four)
            self.long_games_after = str(FeedEntry.objects.latest("position"))
            table = ten_hands()
            for number in range(long):
                with write_transaction():
                    copy_game(table, host_id=four[0].pk, club_id=None, minutes_ago=number)
            feed.add_missing()
            Game.objects.update(audited_at=F("ended_at"))
            self.last_page = str(FeedEntry.objects.order_by("-position")[min(200, long)])
            note(f"{Game.objects.count():,} games; the long ones have {table.state.version} events")
            connection.cursor().execute("VACUUM ANALYZE")
            self.key = keys.add(name="reader", scopes=["read", "moderate"])[1]
        self.wire = Wire(service.port, self.key)

    async def cost(self, kind: str) -> Cost:
        cost, ask = Cost(self.service), self.wire.call
        if kind in PAGES:
            path = f"/service/results?after={self.last_page}&{PAGES[kind]}"
            await cost.one_by_one([partial(ask, "GET", path)] * 3)
        else:
            paths = [f"/service/games/{self.to_void.pop()}/void" for _ in range(VOIDS_A_ROUND)]
            await cost.one_by_one([partial(ask, "POST", path, {"reason": "x"}) for path in paths])
        return cost

    async def read(self, query: str) -> str:
        """Follow the long games to their end, as fast as one reader can."""
        web = psutil.Process(self.service.pids["web"])
        cursor, count, sizes, began = self.long_games_after, 0, [], time.perf_counter()
        with closing(Wire(self.service.port, self.key)) as wire:
            while True:
                path = f"/service/results?limit=200&after={cursor}{query}"
                page = orjson.loads(await wire.call("GET", path))
                cursor, count = page["cursor"], count + len(page["results"])
                sizes.append(web.memory_info().rss / 2**20)
                if page["next"] is None:
                    break
        speed, early = count / (time.perf_counter() - began), max(sizes[: len(sizes) // 5 + 1])
        memory = f"{early:.0f} MB after a fifth, at most {max(sizes):.0f} MB"
        return f"{speed:,.0f} games a second over {count:,}; {memory}"


async def the_feed(options: Options) -> None:
    later, long, rounds = options.size((100, 200, 11), quick=(1, 2, 1))
    async with Service(options.folder) as first, Service(options.folder) as second:
        small = Warehouse(first, later, long, rounds)
        large = Warehouse(second, 10 * later, 10 * long, rounds)
        await second.settle()
        with closing(small.wire), closing(large.wire):
            for kind in (*PAGES, "voiding"):
                await compare(kind, small, large, rounds)
        figure("results alone", await large.read(""))
        figure("with their events", await large.read("&events=true"))

        others = await seating.open_tables(second.port, seating.solo, 4)
        async with Crowd(second.port, others, think=0.1) as crowd:
            crowd.start()
            await asyncio.sleep(1)
            await worst_wait(crowd, "no reader", asyncio.sleep(2, "2 s"))
            await worst_wait(crowd, "beside a reader", large.read("&events=true"))


def _rated_game(four: list[Player]) -> UUID:
    """It ends after its first card, as East and West leave."""
    seats = dict(zip(SEATS, four, strict=True))
    settings = Settings(mode="table", bot_level="casual", turn_seconds=30, arranged=True)
    with write_transaction():
        settings = arranging.rated(settings, {seat: each.pk for seat, each in seats.items()})
        game_id = arranging.arrange(Game(), settings, seats).game.pk
        with locked(game_id) as table:
            while not (table.state.hand and table.state.hand.trick):
                table.perform(seeding.casual_move(table.state))
            table.perform(Leave("east"))
            table.perform(Leave("west"))
    return game_id
