"""How long this process keeps the games in play waiting: their moves, and their streams."""

import time
from collections import deque

#: A crowd of this many that waits this long is a sign of overload. Fewer may have met a hiccup.
CROWD, SLOW_SECONDS = 20, 0.25
#: It takes this many signs, a second or more apart, and none much older.
SIGNS, WITHIN_SECONDS = 3, 10

_signs: deque[float] = deque(maxlen=SIGNS)
_longest = 0.0


def note_wait(seconds: float, waiting: int) -> None:
    """Some moves or streams have been served, and the first of them had waited this long."""
    global _longest
    _longest = max(_longest, seconds)
    if seconds > SLOW_SECONDS and waiting >= CROWD:
        note_overload()


def note_overload() -> None:
    if not _signs or time.monotonic() - _signs[-1] >= 1:
        _signs.append(time.monotonic())


def is_overloaded() -> bool:
    return len(_signs) == SIGNS and time.monotonic() - _signs[0] < WITHIN_SECONDS


def take_longest_wait() -> float:
    """Since this was last asked."""
    global _longest
    longest, _longest = _longest, 0.0
    return longest
