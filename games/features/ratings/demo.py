"""Rated games for the demo, among them one for each sign of unfair play."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from random import SystemRandom

from django.utils import timezone

from clubs.models import Player
from clubs.moderation import reports
from games.demo import crowd
from games.demo.scripted import ScriptedGame
from games.engine.commands import Leave, MakeBid
from games.engine.presets import PRESETS
from games.engine.rules import Bid
from games.engine.seats import SEATS
from games.engine.settings import Settings
from games.features.ratings.signs import MEETINGS, RUN
from games.lobby import arranging

_RANDOM = SystemRandom()
_QUICK = Settings(
    "table", PRESETS["quick"].rules, "casual", turn_seconds=30, hints=False, queued=True
)


def play_rated_games() -> None:
    """In the order that they ended, since each rating rests on those before."""
    now = timezone.now()
    people = list(
        Player.objects.filter(from_identity=True).order_by("created_at", "display_name")[:8]
    )
    for days_ago in range(27, 7, -3):
        _open(_RANDOM.sample(people, 4), now - timedelta(days=days_ago)).finish()
    for number in range(RUN):
        start = now - timedelta(days=6, hours=-3 * number)
        west, east = (crowd.new_player(f"Player {7100 + 2 * number + n}", start) for n in range(2))
        _given_away(_open([people[0], west, people[1], east], start))
    for number in range(MEETINGS):
        _given_away(_open(people[4:], now - timedelta(days=4, hours=-9 * number)))
    _thrown(people[:4], now - timedelta(hours=9))


def _open(people: Sequence[Player], start: datetime) -> ScriptedGame:
    seated = {seat: player.pk for seat, player in zip(SEATS, people, strict=True)}
    return crowd.open_table(arranging.rated(_QUICK, seated), people, start)


def _given_away(game: ScriptedGame) -> None:
    game.play(moves=9)
    game.perform(Leave("west"))
    game.perform(Leave("east"))
    game.save()


def _thrown(people: Sequence[Player], start: datetime) -> None:
    game = _open(people, start)
    while game.state.to_move != "north":
        game.play(moves=1)
    game.perform(MakeBid("north", Bid(13)))
    game.finish()
    complaint = {"reason": "quitting", "note": "My partner threw the first hand."}
    reports.file_report(
        by=people[0], player_id=people[2].pk, game_id=game.table.game.pk, **complaint
    )
