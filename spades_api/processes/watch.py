"""What every running process asks of the database once a second, on a thread of its own."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from django.core.management import CommandError
from django.db import Error
from django.db.backends.signals import connection_created
from django.db.models import F

from common import clock, db, roll_call
from common.db import timekeeping
from common.db.postgresql import standby
from common.jobs import runner
from common.jobs.runner import Job
from common.models import Clock
from games.live import presence
from games.live.hub import hub
from games.scheduling import uptime
from spades_api.processes import databases

logger = logging.getLogger(__name__)

EVERY_SECONDS = 1
STALLED_SECONDS = 5
SCHEMA_EVERY_SECONDS = 3

_timekeeper = timekeeping.Timekeeper()
_started = threading.Event()


def set_clock() -> None:
    """It writes nothing. If the database is away, the first connection to it sets the clock."""
    connection_created.connect(_set_clock_once)
    _set_clock_once()


def start() -> None:
    """Only the first call does anything."""
    if not _started.is_set():
        _started.set()
        connection_created.connect(_set_clock_once)
        threading.Thread(target=_watch_for_ever, name="watch", daemon=True).start()


def commits_have_stopped() -> bool:
    stalled = _started.is_set() and _seconds_since_a_commit() > STALLED_SECONDS
    return stalled or db.commits_hang.is_set()


def clock_skew() -> float:
    return _timekeeper.skew


def _set_clock_once(**signal: Any) -> None:
    if clock.offset() is None:
        with suppress(Error):
            _timekeeper.set_clock(timekeeping.read())


def _watch_for_ever() -> None:
    standby.may_try.set(True)
    jobs = [Job(_stop_on_another_schema, SCHEMA_EVERY_SECONDS), Job(_look, EVERY_SECONDS)]
    for writing in (roll_call.answer, presence.Reporter(hub).report):
        jobs.append(Job(partial(_while_commits_go_through, writing), EVERY_SECONDS))
    runner.run(jobs, stop=threading.Event())


def _stop_on_another_schema() -> None:
    try:
        databases.require_this_schema()
    except CommandError as wrong_schema:
        logger.critical("%s", wrong_schema)
        os._exit(1)


def _while_commits_go_through(writing: Callable[[], None]) -> None:
    """Only just after a commit, since one that hung here would keep `_look` from noticing."""
    if _seconds_since_a_commit() < 2 * EVERY_SECONDS:
        writing()


def _look() -> None:
    # The clock's row is written every second, so it also shows whether commits go through.
    if _seconds_since_a_commit() > standby.PATIENCE_SECONDS and standby.keeps_commits_waiting():
        if not db.commits_hang.is_set():
            logger.warning("Commits wait for PostgreSQL's synchronous standby, so writes stop")
        db.commits_hang.set()
        return
    if db.commits_hang.is_set():
        Clock.objects.update(ahead=F("ahead"))
        db.commits_hang.clear()
    if _timekeeper.keep():
        uptime.interrupt()


def _seconds_since_a_commit() -> float:
    return clock.steady() - _timekeeper.written_at
