"""How long to wait after an attempt has failed."""

import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from random import uniform

from common import clock

#: The least wait after each failure: 75 hours in all. One more failure gives the message up.
SCHEDULE = [
    *(timedelta(seconds=each) for each in (5, 60, 5 * 60, 30 * 60)),
    *(timedelta(hours=each) for each in (2, 5, 10, 14, 20, 24)),
]
#: Each wait is longer by up to this share, so that what failed together does not return together.
JITTER = 0.2
#: So that a mistaken `Retry-After` cannot stop a webhook for good.
LONGEST_ASKED = timedelta(days=1)
#: These say that the receiver is overloaded, and not that one message is at fault.
BUSY = (429, 502, 503, 504)


def next_wait(failures: int, asked: timedelta) -> timedelta | None:
    """For a message that had failed so often before. None gives it up."""
    if failures >= len(SCHEDULE):
        return None
    return max(SCHEDULE[failures], asked) * uniform(1, 1 + JITTER)


def rest(status: int | None, asked: timedelta) -> timedelta | None:
    """How long a receiver that answered so is sent nothing at all."""
    return max(SCHEDULE[0], asked) if status in BUSY else None


def wait_asked(retry_after: str, date: str) -> timedelta:
    """What an answer's `Retry-After` asks for, or zero. A time is by the answer's own `Date`."""
    seconds = 0.0
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after):
        seconds = float(retry_after)
    elif until := _http_date(retry_after):
        seconds = (until - (_http_date(date) or clock.wall_now())).total_seconds()
    return timedelta(seconds=max(0, min(seconds, LONGEST_ASKED.total_seconds())))


def _http_date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
