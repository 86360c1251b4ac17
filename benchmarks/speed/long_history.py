"""Whether requests slow down as the log grows: two databases, one ten times the other."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from django.core.management import call_command
from django.db import connection

from benchmarks.speed import seeding
from benchmarks.speed.meter import Cost, note, ratio
from benchmarks.speed.one_move import Requests, plays
from benchmarks.speed.stack import Stack
from benchmarks.speed.wire import Wire
from clubs.services import clubs
from common.db import write_transaction
from games.engine.events import to_millis
from games.engine.rules import Rules
from games.models import Event, Game
from games.store import projection, results
from games.store.append import write_sitters
from games.store.loading import load
from games.store.table import Table
from tests.support.server import scratch_database

SIZES = (100_000, 1_000_000)
KINDS = ("view", "move", "game list", "leaderboard")
GAMES_A_CLUB = 10
HANDS_A_GAME = 10  # the same in both databases, so that a page of games weighs the same


class History:
    """A database of about `events` events. One game in ten is the measured player's."""

    def __init__(self, url: str, events: int) -> None:
        self.url = url
        with _using(url):
            call_command("migrate", verbosity=0)
            self.host = seeding.guest()
            self.club_id = clubs.found_club(founder=self.host.player, name="Measured").club_id
            self._fill(events)
            self.tables = [seeding.solo(self.host, self.club_id) for _ in range(10)]
            note(f"{Event.objects.count():,} events in {Game.objects.count():,} games")
            connection.cursor().execute("VACUUM ANALYZE")

    def requests(self, kind: str, wire: Wire) -> Requests:
        if kind == "move":
            with _using(self.url):
                return plays(wire, self.tables)
        paths = {
            "view": [table.path for table in self.tables],
            "game list": ["/games?limit=20"] * 10,
            "leaderboard": [f"/clubs/{self.club_id}/leaderboard"] * 10,
        }
        return [partial(wire.call, "GET", path) for path in paths[kind]]

    def _fill(self, events: int) -> None:
        """Play one game, and store it again and again: only the bulk of the copies matters."""
        table = None
        while table is None or table.state.hand_number != HANDS_A_GAME:
            played = seeding.solo(rules=Rules())
            seeding.play_out(played)
            table = load(played.game_id)
        for number in range((events - Event.objects.count()) // table.state.version):
            if number % GAMES_A_CLUB == 0:
                owner, club_id = self.host.player, self.club_id
                other = seeding.guest().player
                other_club = clubs.found_club(founder=other, name="Other").club_id
            else:
                owner, club_id = other, other_club
            with write_transaction():
                _copy(table, host_id=owner.pk, club_id=club_id, minutes_ago=number)


async def as_history_grows(stack: Stack) -> None:
    with ExitStack() as running:
        urls = [running.enter_context(scratch_database(stack.postgres.url)) for _ in SIZES]
        histories = list(map(History, urls, SIZES))
        webs = [running.enter_context(stack.web(DATABASE_URL=url)) for url in urls]
        stack.settle()
        sides = [
            (history, await Wire.open(web.port, history.host.token))
            for history, web in zip(histories, webs, strict=True)
        ]
        for kind in KINDS:
            small, large = costs = Cost(stack), Cost(stack)
            for block in range(42):
                for (history, wire), cost in zip(sides, costs, strict=True):
                    warming = block < 2
                    await (Cost(stack) if warming else cost).one_by_one(
                        history.requests(kind, wire)
                    )
            note(f"{kind}: {small.cpu_ms:.2f} then {large.cpu_ms:.2f} CPU-ms")
            note(f"{kind}: {small.wait_ms:.2f} then {large.wait_ms:.2f} ms of waiting (median)")
            worst = max(large.cpu_ms / small.cpu_ms, large.wait_ms / small.wait_ms)
            ratio(f"{kind} with ten times the events", worst, 1.2)


def _copy(table: Table, *, host_id: Any, club_id: Any, minutes_ago: int) -> None:
    game = Game.objects.get(pk=table.game.pk)
    game.pk, game.creator_id, game.club_id = uuid4(), host_id, club_id
    game.created_at -= timedelta(minutes=minutes_ago)
    sitters = (replace(table.state.sitters[0], player=str(host_id)),)
    as_theirs = replace(table.state, sitters=sitters, created_at=to_millis(game.created_at))
    vars(game).update(projection.cache_columns(game.pk, as_theirs))
    game.save(force_insert=True)
    connection.cursor().execute(
        "INSERT INTO games_event (game_id, seq, type, at, data, hash, turn) "
        "SELECT %s, seq, type, at, data, hash, turn FROM games_event WHERE game_id = %s",
        [game.pk, table.game.pk],
    )
    write_sitters(game.pk, as_theirs)
    results.record(game, as_theirs)


@contextmanager
def _using(url: str) -> Iterator[None]:
    usual = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = urlsplit(url).path.lstrip("/")
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = usual
