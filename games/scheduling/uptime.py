"""Whether the service could take a move, so that nobody is timed out for its trouble.

Each web process reports about once a second, by a write on the threads that take moves. So a gap in
all the reports means that there was no web process, or that the database took no writes. A gap in
one process's counts too, since its players hang until the proxy gives up on it.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from uuid import UUID, uuid4

from django.db import connection
from django.db.models import Min, Q, Value
from django.db.models.functions import Greatest
from django.utils import timezone

from common.db import outages, write_transaction
from common.models import Outage
from games.engine.clock import FAIR_MILLIS, wait_for_people
from games.engine.events import to_datetime, to_millis
from games.engine.state import State
from games.models import Game, LastReport, Uptime
from games.store.table import Table

REPORT_EVERY = timedelta(seconds=1)
#: No report for this long is an outage.
GAP = timedelta(seconds=2.5)
#: By this long after a web process falls silent, its players have found another.
GIVEN_UP = timedelta(seconds=8)
_LEAST_WAIT = timedelta(milliseconds=50)
#: Or in a league that allows days to get ready, each deploy would put every match off by as long.
_AFRESH_MILLIS = 3_600_000
_OUTAGES_KEPT = timedelta(days=365)

# These write nothing, but wait for a lock on the tables just as a move would.
_AS_A_MOVE = """WITH moved AS (UPDATE games_game SET version = version WHERE false)
    INSERT INTO games_event SELECT * FROM games_event WHERE false"""

_this_process = uuid4()


def report() -> float:
    """Record that moves are being taken. Gives the seconds until the next report."""
    now = timezone.now()
    with write_transaction():
        if connection.vendor == "postgresql":
            connection.cursor().execute(_AS_A_MOVE)
        unbroken = Uptime.objects.filter(seen_at__range=(now - GAP, now + GAP))
        if not unbroken.update(seen_at=Greatest("seen_at", Value(now))):
            _begin_a_spell()
        _sign(now)
    share_disk_failure()
    # A timeout waits for a report from after its deadline, so one is made just then.
    soon = Game.objects.filter(sweep_at__lte=now + REPORT_EVERY, deadline__gt=now)
    next_report = soon.aggregate(first=Min("deadline"))["first"] or now + REPORT_EVERY
    next_report = min(max(next_report, now + _LEAST_WAIT), now + REPORT_EVERY)
    return float(max(0, (next_report - timezone.now()).total_seconds()) + 0.002)


def _sign(now: datetime) -> None:
    """Under the lock on the spell's row, which keeps two processes from a deadlock here."""
    silent = Q(seen_at__lt=now - GIVEN_UP) | Q(pk=_this_process, seen_at__lt=now - GAP)
    if LastReport.objects.filter(silent).delete()[0]:
        Uptime.objects.update(since=timezone.now())
    if not LastReport.objects.filter(pk=_this_process).update(seen_at=now):
        LastReport.objects.create(pk=_this_process, seen_at=now)


def _begin_a_spell() -> None:
    last, now = Uptime.objects.select_for_update().first(), timezone.now()
    if last is None:
        Uptime.objects.get_or_create(pk=1, defaults={"since": now, "seen_at": now})
        return
    if last.seen_at < now:
        Outage.objects.create(began_at=last.seen_at, ended_at=now)
        Outage.objects.filter(ended_at__lt=last.seen_at - _OUTAGES_KEPT).delete()
    Uptime.objects.update(since=now, seen_at=now)
    LastReport.objects.all().delete()


def interrupt() -> None:
    """For trouble that leaves no gap, such as late streams or a leap of the service's time."""
    with write_transaction():
        Uptime.objects.update(since=timezone.now())


def note_locked(game_id: UUID) -> None:
    """A request has waited in vain for this game, while others may have gone on."""
    now = timezone.now()
    Outage.objects.create(game_id=game_id, began_at=now, ended_at=now)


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


def vouches_for(spell: Uptime, deadline: int) -> bool:
    """Whether every web process has reported since then, so that none may hold a move."""
    since = to_datetime(deadline)
    return spell.seen_at >= since and not LastReport.objects.filter(seen_at__lt=since).exists()


def covers(spell: Uptime, table: Table, deadline: int) -> bool:
    """Whether a move could be taken throughout the end of this clock, as a timeout demands."""
    start = to_datetime(max(deadline - FAIR_MILLIS, table.state.turn_started_at))
    locked = Outage.objects.filter(game_id=table.game.pk, ended_at__gt=start)
    return spell.since <= start and not locked.exists()


def ends_of_waits(states: Sequence[State]) -> list[int]:
    """When each game's wait for people is over, if only the time that the service was up counts."""
    if not states:
        return []
    earliest = to_datetime(min(wait_for_people(state).since for state in states))
    since = Outage.objects.filter(game_id=None, ended_at__gt=earliest).order_by("began_at")
    return [_end_of_wait(state, since) for state in states]


def _end_of_wait(state: State, down: Iterable[Outage]) -> int:
    wait = wait_for_people(state)
    # Fixed pairs lose if they are not ready, so they get their time afresh.
    afresh = state.settings.fixed_pairs and wait.what == "no_show"
    least = min(wait.millis, _AFRESH_MILLIS) if afresh else 0
    counted, end = wait.since, wait.due.at
    for outage in down:
        began, ended = max(counted, to_millis(outage.began_at)), to_millis(outage.ended_at)
        if began < min(end, ended):
            counted, end = ended, ended + max(end - began, least)
    return end
