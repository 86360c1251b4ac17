"""A month of strangers signing up and playing short games, with the reports that follow."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from random import SystemRandom

from django.contrib.auth.hashers import make_password
from django.utils import timezone

from clubs.models import Player, Report
from clubs.moderation import reports, sanctions
from games.demo.scripted import ScriptedGame
from games.engine.commands import CreateGame
from games.engine.rules import Rules
from games.engine.seats import SEATS
from games.engine.settings import Settings
from games.engine.state import State
from games.models import Game
from games.people.days import SHOWN
from games.store.table import Table

_NAMES = (
    *("Amara", "Bob", "Chidi", "Dagny", "Emeka", "Farah", "Bob", "Goran", "Hana", "Ines"),
    *("Jules", "Kenji", "Lena", "Mateo", "Nia", "Oskar", "Priya", "Quinn", "Rosa", "Sami"),
    *("Tariq", "Uma", "Vera", "Wen"),
)
_RANDOM = SystemRandom()
_ONE_HAND = Settings(bot_level="casual", rules=Rules(max_hands=1))


def new_player(name: str, since: datetime) -> Player:
    """Registered, with no usable password and no token."""
    return Player.objects.create(
        display_name=name, from_identity=True, password=make_password(None), created_at=since
    )


def open_table(settings: Settings, people: Sequence[Player], start: datetime) -> ScriptedGame:
    Player.objects.filter(pk__in=[each.pk for each in people]).update(seen_at=start)
    table = Table(Game(creator=people[0] if settings.hosted else None), State(), {})
    return ScriptedGame(table, CreateGame(settings, _RANDOM.choice(SEATS)), people, start)


def arrive() -> None:
    now = timezone.now()
    # The first eight are there from the start, so that there is a rated game on any day.
    days_ago = [SHOWN] * 8 + sorted(_RANDOM.choices(range(1, SHOWN), k=len(_NAMES) - 8))[::-1]
    people = [
        new_player(name, now - timedelta(days=ago))
        for name, ago in zip(_NAMES, days_ago, strict=True)
    ]
    for ago in reversed(range(SHOWN)):
        start = now - timedelta(days=ago, minutes=10)
        here = [each for each in people if each.created_at < start]
        for player in _RANDOM.sample(here, _RANDOM.randint(1, 1 + len(here) // 7)):
            open_table(_ONE_HAND, [player], start).finish()
    _complain(*people[-3:])


def _complain(reporter: Player, rude: Player, suspended: Player) -> None:
    for player, reason, note in ((rude, "name", ""), (suspended, "abuse", "Said Oops all game")):
        reports.file_report(
            by=reporter, player_id=player.pk, reason=reason, game_id=None, note=note
        )
    Report.objects.update(created_at=timezone.now() - timedelta(hours=20))
    sanctions.suspend(suspended, reason="Taunting", until=timezone.now() + timedelta(days=7))
