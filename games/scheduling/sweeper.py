"""The scheduler: one loop that finds what is due, and hands it to the workers in batches.

Deadlines live in the database, not in the broker, so a task that is lost is simply sent again.
"""

import threading
import time
from collections import Counter
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import Min, Q
from django.utils import timezone

from common import roll_call
from common.db import sql
from common.jobs import runner
from common.jobs.leader import Leader
from common.models import Process
from games.engine.events import to_millis
from games.models import Game
from games.play.plans import LEAD_MILLIS
from games.scheduling import schedule, tasks, uptime

TICK_SECONDS = 0.02
#: While several games fall due in a tick, so that more of them share a task.
BUSY_TICK_SECONDS = 0.05
#: Once no game has been due for a minute.
QUIET_TICK_SECONDS = 0.1
#: A game that has not changed this long after it was sent is sent again.
RESEND = timedelta(seconds=2)
#: With this many tasks waiting no worker is taking any, and more would only fill Redis.
BACKLOG = 2000


class Work(NamedTuple):
    """A kind of work, by how much of it may go together."""

    in_a_task: int
    #: The most of one account's tables in the workers' hands, so that it cannot crowd others out.
    an_account: int


PLAYING = Work(in_a_task=25, an_account=10)
#: Slow, so it goes in small tasks, which spread over the workers and delay no commit.
PLANNING = Work(in_a_task=4, an_account=2)

# A timeout waits until every web process has reported after its deadline.
# A limit that PostgreSQL cannot foresee makes it walk the index, and so forget the entry that each
# move leaves behind. A bitmap scan would visit them all at every sweep, until the next vacuum.
_DUE = """SELECT id, version, sweep_at, sweep_at < due_at, creator_id FROM games_game
    WHERE sweep_at <= %s AND (deadline IS NULL OR sweep_at < due_at
        OR deadline <= (SELECT max(seen_at) FROM games_uptime WHERE seen_at >= %s)
        AND deadline <= coalesce((SELECT min(seen_at) FROM games_lastreport), deadline))
    ORDER BY sweep_at LIMIT (SELECT 5000)"""


class Sweeper:
    def __init__(self) -> None:
        #: When each due game was sent, by its id, its version and its `sweep_at`.
        self._sent: dict[tuple[Any, ...], datetime] = {}
        self._last_due = time.monotonic()

    def turn(self) -> float | None:
        if due := self.sweep():
            self._last_due = time.monotonic()
        if time.monotonic() - self._last_due < 60:
            return BUSY_TICK_SECONDS if due > 2 else TICK_SECONDS
        return None

    def sweep(self) -> int:
        """Send what is due and not yet in hand. Gives the number of games that are due."""
        now = timezone.now()
        moments = map(connection.ops.adapt_datetimefield_value, (now, uptime.fresh_after()))
        due = [
            (row[:3], PLANNING if row[3] else PLAYING, row[4]) for row in sql.read(_DUE, moments)
        ]
        resending = any(now - self._sent.get(key, now) >= RESEND for key, _, _ in due)
        if resending and tasks.backlog() >= BACKLOG:
            return len(due)
        self._sent = {
            key: sent for key, _, _ in due if (sent := self._sent.get(key)) and now - sent < RESEND
        }
        in_hand = Counter((work, account) for key, work, account in due if key in self._sent)
        chosen: dict[Work, list[UUID]] = {PLAYING: [], PLANNING: []}
        for key, work, account in due:
            if key not in self._sent and not (
                account and in_hand[work, account] >= work.an_account
            ):
                in_hand[work, account] += 1
                self._sent[key] = now
                chosen[work].append(sql.read_uuid(key[0]))
        for work, game_ids in chosen.items():
            for start in range(0, len(game_ids), work.in_a_task):
                _hand_over(game_ids[start : start + work.in_a_task], to_millis(now))
        return len(due)


def run(stop: threading.Event, on_turn: Callable[[], object] = lambda: None) -> None:
    """Sweep until `stop` is set. Any number of sweepers may run: one leads, and the rest wait."""

    def turned() -> None:
        roll_call.beat("sweeper")
        on_turn()

    runner.run([runner.Job(Sweeper().turn, QUIET_TICK_SECONDS)], stop, Leader("sweeper"), turned)


def overdue(seconds: float) -> Q:
    """The games that have waited for the server for at least this long."""
    now = timezone.now()
    # `sweep_at` has the index, and is never far ahead for a game that is due.
    near = now + timedelta(milliseconds=schedule.REST_MILLIS + LEAD_MILLIS)
    return Q(sweep_at__lte=near, due_at__lte=now - timedelta(seconds=seconds))


def longest_wait() -> float:
    """The seconds for which the most overdue game has waited for the server."""
    now = timezone.now()
    oldest = Game.objects.filter(overdue(0)).aggregate(oldest=Min("due_at"))["oldest"]
    return max(0.0, (now - (oldest or now)).total_seconds())


def keeps_tables_waiting() -> bool:
    """Whether background work should give way."""
    return longest_wait() > 0.25


def workers_are_behind(accounts: int) -> bool:
    """Whether the bots of this many accounts are late, though a worker is running."""
    late = Game.objects.filter(sweep_at__lte=timezone.now() - timedelta(seconds=1), deadline=None)
    whose = {creator or game for game, creator in late.values_list("pk", "creator")[:500]}
    workers = Process.objects.filter(roll_call.alive(), part="worker")
    return len(whose) >= accounts and workers.exists()


def _hand_over(game_ids: list[UUID], now: int) -> None:
    if not tasks.queue_due(game_ids, now):
        # With the broker away no worker can be asked, and the tables must not stall.
        schedule.play_due(game_ids, now)
