"""The service's time, which every process shares: an offset from a clock that nobody can set.

The settings put `now` in the place of Django's `timezone.now`, so Django's own code and the models'
defaults use it too. `common.db.timekeeping` takes the offset from the database.
"""

import time
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

# Where there is such a clock, it also counts the time for which the machine sleeps.
_STEADY = getattr(time, "CLOCK_BOOTTIME", None)


class _Setting(NamedTuple):
    offset: float
    #: A correction makes the time stand still for a moment, and never go back.
    least: float
    ahead: float


_setting: _Setting | None = None


def install() -> None:
    # Migrations name a field's default by its module, so this takes the name of Django's.
    now.__module__ = timezone.__name__
    timezone.now = now


def now() -> datetime:
    """The host's time, until the clock is set."""
    if (setting := _setting) is None:
        return datetime.fromtimestamp(time.time(), UTC)
    return datetime.fromtimestamp(max(steady() + setting.offset, setting.least), UTC)


def wall_now() -> datetime:
    """What the database's host says, steps and all. It is for times that others write or read."""
    return now() - timedelta(seconds=_setting.ahead if _setting else 0)


def steady() -> float:
    return time.monotonic() if _STEADY is None else time.clock_gettime(_STEADY)


def offset() -> float | None:
    """The service's time less `steady`, in seconds. None until the clock is set."""
    return _setting.offset if _setting else None


def set_to(offset: float, *, ahead: float) -> None:
    """`ahead` is how far the service's time is ahead of the database's clock."""
    global _setting
    _setting = _Setting(offset, now().timestamp() if _setting else 0, ahead)
