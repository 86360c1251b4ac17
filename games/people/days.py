"""Counting each day's games, players and sign-ups, in the background."""

import time
from datetime import UTC, date, datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from clubs.models import Player
from common.db import write_transaction
from games.models import Day, Game, Sitter

SHOWN = 30
_A_DAY = timedelta(days=1)
#: A day is counted once more this long after its end, by when its games have all their sitters.
_SETTLED = timedelta(hours=1)


def recent() -> list[Day]:
    """Oldest first, up to today. One that is yet to be counted is empty."""
    today = timezone.now().date()
    days = [today - ago * _A_DAY for ago in reversed(range(SHOWN))]
    stored = Day.objects.in_bulk(days)
    return [stored.get(each) or Day(day=each) for each in days]


def bounds(day: date) -> dict[str, datetime]:
    start = datetime(day.year, day.month, day.day, tzinfo=UTC)
    return {"created_at__gte": start, "created_at__lt": start + _A_DAY}


def sitters(day: date) -> QuerySet[Sitter]:
    return Sitter.objects.filter(game__in=Game.objects.filter(**bounds(day)), reserved=False)


def count_unsettled() -> float:
    """A chore, which rests for a minute, or for longer on a server so busy that it is slow."""
    began = time.monotonic()
    for each in recent():
        if not each.counted_at or each.counted_at < bounds(each.day)["created_at__lt"] + _SETTLED:
            count(each.day)
    return max(60, 100 * (time.monotonic() - began))


def count(day: date) -> None:
    now = timezone.now()
    counts = {
        "games": Game.objects.filter(**bounds(day)).count(),
        "players": sitters(day).order_by().values("player").distinct().count(),
        "sign_ups": Player.objects.filter(**bounds(day)).count(),
    }
    with write_transaction():
        Day.objects.update_or_create(day=day, defaults=counts | {"counted_at": now})
