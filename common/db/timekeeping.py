"""Keep `common.clock` to the database's clock, and carry on evenly when that one steps.

Logs cannot be rewritten, so the service's time never goes back: it runs slow until the database's
has caught up. A step forward may be a mistake, so it is followed only once it has lasted.
"""

import logging
import time
from typing import NamedTuple

from django.db import connection

from common import clock
from common.db import sql, writes_together
from common.models import Clock

logger = logging.getLogger(__name__)

#: Two clocks that differ by more are skewed, and one that changes by more has stepped.
TOLERANCE_SECONDS = 1.0
#: How long a step forward has to last.
DOUBT_SECONDS = 300
#: How much slower the service's time runs while it is ahead.
SLOWER_BY = 0.1
#: A row this old is being kept by no process.
UNKEPT_SECONDS = 10
WRITE_EVERY_SECONDS = 0.8

_READ = """SELECT {time}, ahead, seen_at, stepped_at
    FROM (SELECT 1) AS always LEFT JOIN common_clock ON true"""
_TIME = {"postgresql": "extract(epoch FROM clock_timestamp())::float8", "sqlite": "NULL"}


class Reading(NamedTuple):
    """The database's clock said `wall` at some moment between two readings of `clock.steady`."""

    wall: float
    earliest: float
    latest: float
    row: Clock | None


class Timekeeper:
    def __init__(self) -> None:
        #: This host's clock less the database's, as last logged.
        self.skew = 0.0
        #: The `clock.steady` at which the row was last known to be written, by any process.
        self.written_at = float("-inf")

    def keep(self) -> bool:
        """Set the clock and renew the shared row. Whether the service's time has leapt forward."""
        reading = read()
        ahead = self.set_clock(reading)
        if reading.row:
            age = max(0.0, reading.wall + ahead - reading.row.seen_at)
            self.written_at = max(self.written_at, reading.earliest - age)
        return self._share(reading, ahead)

    def set_clock(self, reading: Reading) -> float:
        """Gives how far the service's time is ahead of the database's."""
        self._log_skew(reading)
        wall, earliest, latest, row = reading
        offset = clock.offset()
        ahead = row.ahead if row else 0.0
        if offset is None or (row and row.seen_at > latest + offset + TOLERANCE_SECONDS / 4):
            # This process is new or was paused, so it cannot tell a step from an outage.
            if row and not -TOLERANCE_SECONDS < wall + ahead - row.seen_at < UNKEPT_SECONDS:
                ahead = max(0.0, row.seen_at - wall)
            offset = wall + ahead - latest
        else:
            # A slow answer proves little, so the offset moves only as far as it must.
            agreed = min(max(offset, wall + ahead - latest), wall + ahead - earliest)
            if abs(agreed - offset) <= TOLERANCE_SECONDS:
                offset = agreed
            else:
                ahead = latest + offset - wall
        clock.set_to(offset, ahead=ahead)
        return ahead

    def _share(self, reading: Reading, ahead: float) -> bool:
        row, now = reading.row, reading.wall + ahead
        if row is None:
            first = Clock(pk=1, ahead=ahead, seen_at=now, stepped_at=now)
            with writes_together():
                Clock.objects.bulk_create([first], ignore_conflicts=True)
            self.written_at = clock.steady()
            return False
        step = row.ahead - ahead
        if not step and now - row.seen_at < WRITE_EVERY_SECONDS:
            return False
        stepped_at = now if step else row.stepped_at
        leaps = ahead < -TOLERANCE_SECONDS and now - stepped_at >= DOUBT_SECONDS
        if leaps:
            now, ahead = reading.wall, 0.0
        elif ahead >= -TOLERANCE_SECONDS:
            ahead = max(0.0, ahead - SLOWER_BY * min(max(0.0, now - row.seen_at), 2))
        with writes_together():
            unchanged = Clock.objects.filter(seen_at=row.seen_at)
            if not unchanged.update(ahead=ahead, seen_at=now, stepped_at=stepped_at):
                return False
        self.written_at = clock.steady()
        if abs(step) > TOLERANCE_SECONDS:
            logger.warning(
                "The database's clock has stepped by %+.1f seconds, and the service's time is "
                "%+.1f seconds from it",
                *(step, ahead),
            )
        if leaps:
            logger.warning("The service's time follows the database's clock, as after an outage")
            clock.set_to(now - reading.latest, ahead=0.0)
        return leaps

    def _log_skew(self, reading: Reading) -> None:
        skew = time.time() - (reading.wall + clock.steady() - reading.latest)
        if abs(skew - self.skew) > TOLERANCE_SECONDS + reading.latest - reading.earliest:
            self.skew = skew
            logger.warning("This host's clock is %+.1f seconds from the database's", skew)


def read() -> Reading:
    connection.ensure_connection()
    earliest = clock.steady()
    [(wall, ahead, seen_at, stepped_at)] = sql.read(_READ.format(time=_TIME[connection.vendor]), [])
    if wall is None:  # SQLite's clock is this host's
        earliest, wall = clock.steady(), time.time()
    row = None if seen_at is None else Clock(ahead=ahead, seen_at=seen_at, stepped_at=stepped_at)
    return Reading(wall, earliest, clock.steady(), row)
