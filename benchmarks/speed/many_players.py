"""Whether the queue and the lists slow down as players are added."""

import time
from contextlib import closing
from datetime import timedelta
from functools import partial
from random import Random
from statistics import median
from uuid import UUID, uuid4

import orjson
from django.db import connection
from django.utils import timezone

from benchmarks.speed import seeding
from benchmarks.speed.long_history import compare
from benchmarks.speed.meter import Cost, figure, median_ratio, note
from benchmarks.speed.options import Options
from benchmarks.speed.service import Service
from benchmarks.speed.wire import Wire
from clubs.models import Block, Player, Token
from games.engine.presets import PRESETS
from games.engine.seats import SEATS
from games.features.queue.matcher import run_pass
from games.features.queue.models import Ticket, TicketStatus
from games.features.queue.tickets import LIFE
from games.features.ratings.models import Rating
from games.lobby.arranging import RATED_PRESETS
from games.models import Game, Sitter

OWN_GAMES = 50
_BATCH = 2000

_rng = Random(1)


async def a_pass_of_the_matcher(options: Options) -> None:
    few, rounds = options.size((1_000, 11), quick=(100, 1))
    async with Service(options.folder, "web alone") as service:
        with seeding.using(service):
            players = _add_players(10 * few)
            blocks = zip(players[::10], players[3::10], strict=True)
            Block.objects.bulk_create(Block(player_id=a, blocked_id=b) for a, b in blocks)
            _timed_pass(players[:few])  # to warm up
            pairs = [(_timed_pass(players), _timed_pass(players[:few])) for _ in range(rounds)]
    for count, passes in zip((10 * few, few), zip(*pairs, strict=True), strict=True):
        figure(f"a pass over {count:,}", f"{median(passes):.0f} ms (worst {max(passes):.0f})")
    median_ratio("with ten times the tickets", pairs)


def _timed_pass(players: list[UUID]) -> float:
    """In milliseconds, over a fresh ticket for each. Half are rated, and a fifth are in pairs."""
    now, tickets = timezone.now(), []
    for number, player in enumerate(players):
        paired = number % 10 < 2
        if not (paired and number % 2):
            rated = _rng.random() < 0.5
            preset = _rng.choice(RATED_PRESETS if rated else list(PRESETS))
        ticket = Ticket(player_id=player, preset=preset, rated=rated, expires_at=now + LIFE)
        ticket.partner_id = players[number ^ 1] if paired else None
        ticket.rating = round(_rng.gauss(1500, 250)) if rated else 0
        ticket.created_at = now - timedelta(seconds=10 * (1 - number / len(players)))
        tickets.append(ticket)
    Ticket.objects.all().delete()
    Ticket.objects.bulk_create(tickets, _BATCH)
    connection.cursor().execute("VACUUM ANALYZE")
    started = time.perf_counter()
    matches = run_pass()
    milliseconds = 1000 * (time.perf_counter() - started)
    assert matches, "The pass opened no game, so its time says nothing."
    return milliseconds


class Population:
    """A database of `count` players, each with a rating, a past game and its ticket."""

    def __init__(self, service: Service, count: int) -> None:
        self.service = service
        with seeding.using(service):
            me = seeding.guest()
            players = _add_players(count)
            _add_ratings([me.player.pk, *players])
            own = [[me.player.pk, *_rng.sample(players, 3)] for _ in range(OWN_GAMES)]
            _add_games(own + [players[at : at + 4] for at in range(0, count, 4)])
            note(f"{Player.objects.count():,} players in {Game.objects.count():,} games")
            connection.cursor().execute("VACUUM ANALYZE")
        self.wire = Wire(service.port, me.token)
        self.paths = {
            "ratings leaderboard": "/leaderboard?limit=20",
            "profile": f"/players/{me.player.pk}",
            "game list": "/games?limit=20",
            "latest ticket": "/queue",
        }

    async def find_a_later_page(self) -> None:
        page = orjson.loads(await self.wire.call("GET", "/leaderboard?limit=200"))
        self.paths["a later page of it"] = page["next"].partition("/api/v1")[2]

    async def cost(self, kind: str) -> Cost:
        cost = Cost(self.service)
        await cost.one_by_one([partial(self.wire.call, "GET", self.paths[kind])] * 10)
        return cost


async def as_players_grow(options: Options) -> None:
    count, rounds = options.size((10_000, 31), quick=(400, 1))
    async with (
        Service(options.folder, "web alone") as first,
        Service(options.folder, "web alone") as second,
    ):
        small, large = Population(first, count), Population(second, 10 * count)
        await second.settle()
        with closing(small.wire), closing(large.wire):
            for each in (small, large):
                await each.find_a_later_page()
            for kind in small.paths:
                await compare(kind, small, large, rounds)


def _add_players(count: int) -> list[UUID]:
    players = (Player(display_name=f"Player {number}") for number in range(count))
    ids = [player.pk for player in Player.objects.bulk_create(players, _BATCH)]
    # Only one who is signed in is matched.
    Token.objects.bulk_create((Token(digest=each.hex, player_id=each) for each in ids), _BATCH)
    return ids


def _add_ratings(players: list[UUID]) -> None:
    """Some are provisional and some have lapsed, so that the leaderboard has to pass over them."""
    now = timezone.now()
    ratings = (
        Rating(
            player_id=player,
            mu=_rng.gauss(25, 6),
            sigma=5,
            games=(games := _rng.randint(1, 50)),
            leaderboard_games=min(games, 10),
            rated_at=now - timedelta(days=_rng.uniform(0, 120)),
        )
        for player in players
    )
    Rating.objects.bulk_create(ratings, _BATCH)


def _add_games(tables: list[list[UUID]]) -> None:
    """Copies of one finished game's row. Lists read no events, so the copies have none."""
    played = seeding.solo(rules=PRESETS["quick"].rules)
    seeding.play_out(played)
    row = Game.objects.filter(pk=played).values().get() | {"snapshot": "", "scoresheet": ""}
    games, sitters, tickets = [], [], []
    for number, table in enumerate(tables):
        at = row["created_at"] - timedelta(seconds=number)
        games.append(game := Game(**row | {"id": uuid4(), "created_at": at}))
        spell = {"latest": True, "opened_at": at, "unfinished": False}
        match = {"status": TicketStatus.MATCHED, "preset": "quick", "rated": True}
        times = {"created_at": at, "expires_at": at, "closed_at": at}
        for seq, (seat, player) in enumerate(zip(SEATS, table, strict=True), start=2):
            sitters.append(Sitter(game=game, seat=seat, player_id=player, from_seq=seq, **spell))
            tickets.append(Ticket(game=game, player_id=player, **match, **times))
    Game.objects.bulk_create(games, _BATCH)
    Sitter.objects.bulk_create(sitters, _BATCH)
    Ticket.objects.bulk_create(tickets, _BATCH)
