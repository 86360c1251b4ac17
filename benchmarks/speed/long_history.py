"""Whether requests slow down as the log grows: two databases, one ten times the other."""

import asyncio
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import timedelta
from functools import partial
from statistics import median
from typing import Any, Protocol
from uuid import uuid4

from django.db import connection

from benchmarks.speed import seeding
from benchmarks.speed.meter import Cost, Requests, median_ratio, note
from benchmarks.speed.options import Options
from benchmarks.speed.quiet_server import hold_streams
from benchmarks.speed.seating import Seated
from benchmarks.speed.service import Service
from benchmarks.speed.wire import Wire
from clubs.membership import clubs
from common.db import write_transaction
from games.engine.events import to_millis
from games.engine.rules import Rules
from games.models import Event, Game
from games.store import projection, results
from games.store.append import write_sitters
from games.store.loading import load
from games.store.table import Table

KINDS = ("view", "move", "game list", "leaderboard")
GAMES_A_CLUB = 10
HANDS_A_GAME = 10  # the same in both databases, so that a page of games weighs the same
WARMING_ROUNDS = 2


class Database(Protocol):
    async def cost(self, kind: str) -> Cost: ...


class History:
    """A database of about `events` events. One game in ten is the measured player's."""

    def __init__(self, service: Service, events: int) -> None:
        self.service = service
        with seeding.using(service):
            self.host = seeding.guest()
            self.club_id = clubs.found_club(founder=self.host.player, name="Measured").club_id
            self._fill(events)
            self.games = [seeding.solo(self.host, self.club_id) for _ in range(10)]
            note(f"{Event.objects.count():,} events in {Game.objects.count():,} games")
            connection.cursor().execute("VACUUM ANALYZE")
        self.wire = Wire(service.port, self.host.token)

    async def cost(self, kind: str) -> Cost:
        cost = Cost(self.service)
        await cost.one_by_one(self._requests(kind))
        return cost

    async def idle_cpu_ms(self, seconds: float) -> float:
        """What the measured player's 20 streams cost in a second while nothing happens."""
        tables = [Seated(f"/games/{game}", [self.host.token]) for game in self.games]
        with ExitStack() as held:
            await hold_streams(held, self.service.port, tables)
            await asyncio.sleep(1)
            before = self.service.cpu()
            await asyncio.sleep(seconds)
            return (self.service.cpu() - before).total() / seconds / 1000

    def _requests(self, kind: str) -> Requests:
        if kind == "move":
            with seeding.using(self.service):
                return seeding.plays(self.wire, self.games)
        paths = {
            "view": [f"/games/{game}" for game in self.games],
            "game list": ["/games?limit=20"] * 10,
            "leaderboard": [f"/clubs/{self.club_id}/leaderboard"] * 10,
        }
        return [partial(self.wire.call, "GET", path) for path in paths[kind]]

    def _fill(self, events: int) -> None:
        """Play one game, and store it again and again: only the bulk of the copies matters."""
        table = ten_hands()
        for number in range((events - Event.objects.count()) // table.state.version):
            if number % GAMES_A_CLUB == 0:
                owner, club_id = self.host.player, self.club_id
                other = seeding.guest().player
                other_club = clubs.found_club(founder=other, name="Other").club_id
            else:
                owner, club_id = other, other_club
            with write_transaction():
                copy_game(table, host_id=owner.pk, club_id=club_id, minutes_ago=number)


async def as_history_grows(options: Options) -> None:
    events, rounds = options.size((100_000, 31), quick=(2_000, 1))
    idle_rounds, idle_seconds = options.size((7, 10), quick=(1, 1))
    async with (
        Service(options.folder, "web alone") as first,
        Service(options.folder, "web alone") as second,
    ):
        small, large = History(first, events), History(second, 10 * events)
        await second.settle()
        with closing(small.wire), closing(large.wire):
            for kind in KINDS:
                await compare(kind, small, large, rounds)
        idle = [
            await asyncio.gather(large.idle_cpu_ms(idle_seconds), small.idle_cpu_ms(idle_seconds))
            for _ in range(idle_rounds)
        ]
    more, less = map(median, zip(*idle, strict=True))
    median_ratio(f"idle streams, CPU of {less:.2f} then {more:.2f} ms a second", idle)


async def compare(kind: str, small: Database, large: Database, rounds: int) -> None:
    costs = [
        (await large.cost(kind), await small.cost(kind)) for _ in range(WARMING_ROUNDS + rounds)
    ]
    for what, unit in (("CPU", "cpu_ms"), ("wait", "wait_ms")):
        pairs = [(getattr(a, unit), getattr(b, unit)) for a, b in costs[WARMING_ROUNDS:]]
        more, less = map(median, zip(*pairs, strict=True))
        median_ratio(f"{kind}, {what} of {less:.2f} then {more:.2f} ms", pairs)


def ten_hands() -> Table:
    while True:
        played = seeding.solo(rules=Rules())
        seeding.play_out(played)
        if (table := load(played)).state.hand_number == HANDS_A_GAME:
            return table


def copy_game(table: Table, *, host_id: Any, club_id: Any, minutes_ago: int) -> None:
    game = Game.objects.get(pk=table.game.pk)
    game.pk, game.creator_id, game.club_id = uuid4(), host_id, club_id
    game.created_at -= timedelta(minutes=minutes_ago)
    sitters = (replace(table.state.sitters[0], player=str(host_id)),)
    as_theirs = replace(table.state, sitters=sitters, created_at=to_millis(game.created_at))
    vars(game).update(projection.cache_columns(game.pk, as_theirs))
    game.audited_at = game.ended_at  # a copy would fail, as its hashes are another game's
    game.save(force_insert=True)
    connection.cursor().execute(
        "INSERT INTO games_event (game_id, seq, type, at, data, hash, turn) "
        "SELECT %s, seq, type, at, data, hash, turn FROM games_event WHERE game_id = %s",
        [game.pk, table.game.pk],
    )
    write_sitters(game.pk, as_theirs)
    results.record(game, as_theirs)
