"""Rate limits and caps, set well above real play. SPADES_RATE_LIMITS=off lifts them all."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from math import ceil

from django.conf import settings

from common import redis_link
from common.problems import Problem


@dataclass(frozen=True)
class Rate:
    """At most `most` of `what` in the `seconds` that follow the first.

    Each process keeps the first `unshared` to itself, which spares ordinary play a trip to Redis.
    """

    what: str
    most: int
    seconds: int
    unshared: int = 0

    def spend(self, who: object) -> None:
        if not settings.RATE_LIMITS:
            return
        key = "spades:rate:" + sha256(ascii((self.what, str(who))).encode()).hexdigest()[:32]
        used, left = _windows.count(key, self.seconds)
        if self.unshared < used <= self.most and (shared := _count_in_redis(key, self.seconds)):
            used, left = shared[0] + self.unshared, shared[1]
        if used > self.most:
            wait = min(max(1, ceil(left)), self.seconds)
            raise Problem(
                "rate_limited",
                f"The limit is {self.most} {self.what} in {self.seconds} seconds. "
                f"Try again in {wait} seconds.",
                retry_after=wait,
            )


@dataclass(frozen=True)
class Cap:
    """At most `most` of `what` at once. `retry_after` is for a cap that time alone lifts."""

    what: str
    most: int
    retry_after: int | None = None

    def check(self, count: Callable[[], int]) -> None:
        """Refuse one more, if there are `most` already."""
        if settings.RATE_LIMITS and count() >= self.most:
            code = "rate_limited" if self.retry_after else "limit_reached"
            detail = f"The limit is {self.most} {self.what}."
            raise Problem(code, detail, retry_after=self.retry_after)


# By address.
SIGN_UPS = Rate("new players", 100, 600)
LOGINS = Rate("logins", 100, 300)
JOINS_BY_ADDRESS = Rate("join codes from one address", 200, 600)
# By address and username, or by player.
PASSWORD_TRIES = Rate("password tries", 15, 300)
# By player.
REQUESTS = Rate("requests", 3000, 10, unshared=100)
JOINS = Rate("join codes", 20, 600)
NEW_CLUBS = Rate("new clubs", 60, 3600)
NEW_GAMES = Rate("new games", 120, 600)
NEW_INVITES = Rate("invites", 60, 600)
HINTS = Rate("hints", 120, 60)
REVIEWS = Rate("hand reviews", 30, 60)
REPLAYS = Rate("replays and records", 1200, 60)

CLUBS = Cap("clubs for one player", 50)
UNFINISHED_GAMES = Cap("unfinished games for one player", 50)
OPEN_INVITES = Cap("open invites from one player", 20)
STREAMS = Cap("open streams for one player", 20, retry_after=5)
PACE_CHANGES = Cap("changes of pace in one hand", 20, retry_after=30)


def spend_login(address: str, username: str) -> None:
    # Tries are counted for each address, so a stranger cannot lock an account's owner out.
    LOGINS.spend(address)
    PASSWORD_TRIES.spend(f"{address} {username.lower()}")


def _count_in_redis(key: str, seconds: int) -> tuple[int, float] | None:
    if not settings.REDIS_URL:
        return None
    answers: list[int] = []
    steps = redis_link.client().pipeline()
    steps.set(key, 0, ex=seconds, nx=True)
    steps.incr(key)
    steps.pttl(key)
    if not redis_link.attempt(lambda: answers.extend(steps.execute())):
        return None
    return answers[1], answers[2] / 1000


class _Windows:
    """This process's own counts, which still hold when there is no Redis or it does not answer."""

    MOST_KEYS = 100_000

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open: dict[str, tuple[int, float]] = {}

    def count(self, key: str, seconds: int) -> tuple[int, float]:
        now = time.monotonic()
        with self._lock:
            used, ends = self._open.pop(key, (0, now))
            if ends <= now:
                used, ends = 0, now + seconds
            self._open[key] = (used + 1, ends)
            if len(self._open) > self.MOST_KEYS:
                del self._open[next(iter(self._open))]  # the one unused for longest
        return used + 1, ends - now


_windows = _Windows()
