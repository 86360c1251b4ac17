"""Whether the service could take a move, so that nobody is timed out for its trouble.

Each web process reports about once a second, by a write on the threads that take moves. So a gap in
the reports means that there was no web process, or that the database took no writes.
"""

from datetime import datetime, timedelta

from django.db import connection
from django.db.models import Case, F, Min, Value, When
from django.db.models.functions import Greatest
from django.utils import timezone

from common import outages
from common.db import write_transaction
from games.engine.clock import FAIR_MILLIS
from games.engine.events import to_datetime
from games.engine.state import State
from games.models import Game, Uptime

REPORT_EVERY = timedelta(seconds=1)
#: No report for this long is an outage.
GAP = timedelta(seconds=2.5)
_LEAST_WAIT = timedelta(milliseconds=50)

# These write nothing, but wait for a lock on the tables just as a move would.
_AS_A_MOVE = """WITH moved AS (UPDATE games_game SET version = version WHERE false)
    INSERT INTO games_event SELECT * FROM games_event WHERE false"""


def report() -> float:
    """Record that moves are being taken. Gives the seconds until the next report."""
    now = timezone.now()
    since = Case(When(seen_at__lt=now - GAP, then=Value(now)), default=F("since"))
    with write_transaction():
        if connection.vendor == "postgresql":
            connection.cursor().execute(_AS_A_MOVE)
        if not Uptime.objects.update(since=since, seen_at=Greatest("seen_at", Value(now))):
            Uptime.objects.get_or_create(pk=1, defaults={"since": now, "seen_at": now})
    share_disk_failure()
    # A timeout waits for a report from after its deadline, so one is made just then.
    soon = Game.objects.filter(sweep_at__lte=now + REPORT_EVERY, deadline__gt=now)
    next_report = soon.aggregate(first=Min("deadline"))["first"] or now + REPORT_EVERY
    next_report = min(max(next_report, now + _LEAST_WAIT), now + REPORT_EVERY)
    return float(max(0, (next_report - timezone.now()).total_seconds()) + 0.002)


def share_disk_failure() -> None:
    """A full disk may still take this row's updates, and only some processes meet the failure."""
    if (at := outages.disk_failed_at) and outages.is_recent(at):
        with write_transaction():
            Uptime.objects.filter(since__lt=at).update(since=at, disk_failed_at=at)


def disk_failed_lately() -> bool:
    return any(outages.is_recent(spell.disk_failed_at) for spell in Uptime.objects.all())


def current() -> Uptime | None:
    """The present spell of uptime, or None during an outage."""
    return Uptime.objects.filter(seen_at__gte=fresh_after()).first()


def fresh_after() -> datetime:
    return timezone.now() - GAP


def covers(spell: Uptime, state: State, deadline: int) -> bool:
    """Whether the service was up for the end of this clock, as a timeout demands."""
    return spell.since <= to_datetime(max(deadline - FAIR_MILLIS, state.turn_started_at))
