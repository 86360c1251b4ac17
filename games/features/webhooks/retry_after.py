"""Reading an answer's `Retry-After`."""

import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from common import clock

#: So that a mistaken `Retry-After` cannot stop a webhook for good.
LONGEST_ASKED = timedelta(days=1)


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
