"""Rate limits and caps, set well above real play.

SPADES_LIMITS changes any of them, and SPADES_RATE_LIMITS=off lifts them all.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from math import ceil

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from limits import RateLimitItem, RateLimitItemPerSecond
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter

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
        key = sha256(ascii((self.what, str(who))).encode()).hexdigest()[:32]
        here = RateLimitItemPerSecond(self.most, self.seconds)
        with _counting:
            ends = _count(_local, here, key)
        if (ends := ends or self._refused_by_all(here, key)) is not None:
            wait = min(max(1, ceil(ends - time.time())), self.seconds)
            raise Problem(
                "rate_limited",
                f"The limit is {self.most} {self.what} in {self.seconds} seconds. "
                f"Try again in {wait} seconds.",
                "over_limit",
                what=self.what,
                most=self.most,
                seconds=self.seconds,
                retry_after=wait,
            )

    def _refused_by_all(self, here: RateLimitItem, key: str) -> float | None:
        """Count in Redis too. While there is none, each process's own count still holds."""
        left = _local.get_window_stats(here, key).remaining
        link = redis_link.limits()
        if not link.url or self.most - left <= self.unshared:
            return None
        limit = RateLimitItemPerSecond(self.most - self.unshared, self.seconds)
        ends = None

        def count() -> None:
            nonlocal ends
            ends = _count(_shared(link), limit, key)

        link.attempt(count)
        # Redis rounds the time that is left to the nearest second.
        return None if ends is None else ends + 0.5


def _count(limiter: FixedWindowRateLimiter, limit: RateLimitItem, key: str) -> float | None:
    """Count one more. If that is over the limit, when its window ends."""
    if limiter.hit(limit, key):
        return None
    ends = limiter.get_window_stats(limit, key).reset_time
    if ends - time.time() <= limit.get_expiry() + 1:
        return ends
    # The counter's host has stepped its clock back, which would stretch the window by as much.
    limiter.clear(limit, key)
    limiter.hit(limit, key)
    return None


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
            raise Problem(
                code,
                detail,
                "over_limit",
                what=self.what,
                most=self.most,
                seconds=None,
                retry_after=self.retry_after,
            )


#: Every limit by its `what`. A feature declares its own.
DECLARED: dict[str, Rate | Cap] = {}


def rate(what: str, most: int, seconds: int, unshared: int = 0) -> Rate:
    """As the operator has set it, if they have."""
    chosen = {"most": most, "seconds": seconds} | settings.LIMITS.get(what, {})
    DECLARED[what] = declared = Rate(what, **chosen, unshared=min(unshared, chosen["most"] // 10))
    return declared


def cap(what: str, most: int, retry_after: int | None = None) -> Cap:
    chosen = settings.LIMITS.get(what, {})
    if "seconds" in chosen:
        raise ImproperlyConfigured(f"SPADES_LIMITS takes no seconds for {what!r}, a cap.")
    DECLARED[what] = declared = Cap(what, chosen.get("most", most), retry_after)
    return declared


def check_names() -> None:
    """Once every app has declared its limits."""
    for what in settings.LIMITS.keys() - DECLARED.keys():
        raise ImproperlyConfigured(f"SPADES_LIMITS has no {what!r}, only: {', '.join(DECLARED)}.")


# By address.
SIGN_UPS = rate("new players", 100, 600)
LOGINS = rate("logins", 100, 300)
JOINS_BY_ADDRESS = rate("join codes from one address", 200, 600)
MAILS_ASKED_FOR = rate("mails asked for", 60, 600)
# By email address, with confirmations and resets counted apart.
MAILS = rate("mails to one address", 5, 3600)
# By address and username, or by player.
PASSWORD_TRIES = rate("password tries", 15, 300)
# By player.
REQUESTS = rate("requests", 3000, 10, unshared=100)
REGISTRATIONS = rate("tries to register", 30, 600)
JOINS = rate("join codes", 20, 600)
NEW_CLUBS = rate("new clubs", 60, 3600)
NEW_GAMES = rate("new games", 120, 600)
NEW_INVITES = rate("invites", 60, 600)
SEAT_CHANGES = rate("changes of seat", 60, 600)
REPORTS = rate("reports", 10, 3600)
HINTS = rate("hints", 120, 60)
REVIEWS = rate("hand reviews", 30, 60)
REPLAYS = rate("replays and records", 1200, 60)
EXPORTS = rate("exports", 10, 3600)

CLUBS = cap("clubs for one player", 50)
UNFINISHED_GAMES = cap("unfinished games for one player", 50)
OPEN_INVITES = cap("open invites from one player", 20)
BLOCKS = cap("blocks by one player", 500)
IDENTITIES = cap("identities for one player", 20)
STREAMS = cap("open streams for one player", 20, retry_after=5)
PACE_CHANGES = cap("changes of pace in one hand", 20)


def spend_join(player_id: object, address: str) -> None:
    JOINS.spend(player_id)
    JOINS_BY_ADDRESS.spend(address)


def spend_login(address: str, username: str) -> None:
    # Tries are counted for each address, so a stranger cannot lock an account's owner out.
    LOGINS.spend(address)
    PASSWORD_TRIES.spend(f"{address} {username.lower()}")


_local = FixedWindowRateLimiter(MemoryStorage())
# MemoryStorage restarts its expiry timer without a lock, and raises if two threads do so at once.
_counting = threading.Lock()


@cache
def _shared(link: redis_link.Link) -> FixedWindowRateLimiter:
    pool = link.client.connection_pool
    return FixedWindowRateLimiter(
        RedisStorage(link.url, connection_pool=pool, key_prefix="spades:rate")
    )
