"""The database's outages: outlive them, say their cause, and know whether a move can be stored."""

import logging
import time
from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from django.db import Error, InterfaceError, OperationalError, connection
from django.utils import timezone

from common.db import refresh_connection, write_transaction

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

#: What a database that is away raises.
AWAY = (OperationalError, InterfaceError)

#: A probe's small write may fit where a move's did not, so a full disk is remembered this long.
REMEMBER_SECONDS = 5
#: Anyone may call a probe, so its write is not repeated sooner.
PROBE_SECONDS = 1

# SQLite's names, and PostgreSQL's codes for a full disk and an I/O error.
_DISK_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "53100", "58030")

#: When this process last found the disk full or broken.
disk_failed_at: datetime | None = None
_probed_at = float("-inf")


def guarded(work: Callable[[], Result]) -> Result | None:
    """Do a piece of background work, on a sound connection. A failure is logged, and gives None."""
    try:
        refresh_connection()
        return work()
    except AWAY as error:
        report(error)
    except Exception:
        logger.exception("Background work failed")
    return None


def report(error: Error) -> None:
    global disk_failed_at
    cause = error.__cause__
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
    if code.startswith(_DISK_FAULTS):
        disk_failed_at = timezone.now()
    logger.warning("The database failed%s: %s", code and f" ({code})", error)


def timed_out(error: Exception) -> bool:
    """Whether PostgreSQL, which is up, ended a statement that had waited too long."""
    return getattr(error.__cause__, "sqlstate", None) in ("57014", "55P03")


def is_recent(failed_at: datetime | None) -> bool:
    return failed_at is not None and (timezone.now() - failed_at).total_seconds() < REMEMBER_SECONDS


def can_write() -> bool:
    if is_recent(disk_failed_at):
        return False
    try:
        _try_a_write()
    except Error as error:
        report(error)
        return False
    return True


def _try_a_write() -> None:
    """It changes nothing."""
    global _probed_at
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM django_session WHERE false")
    elif time.monotonic() - _probed_at >= PROBE_SECONDS:
        with write_transaction(), connection.cursor() as cursor:
            (version,) = cursor.execute("PRAGMA user_version").fetchone()
            cursor.execute(f"PRAGMA user_version = {version}")
        _probed_at = time.monotonic()
