"""Redis as something that is good to have: no request waits long for it, or fails without it."""

import logging
import time
from collections.abc import Callable
from functools import cache, cached_property

from django.conf import settings
from kombu.exceptions import KombuError
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 0.25
REST_SECONDS = 1.0


class Link:
    """To one Redis, so that a failure of one never holds up another. `url` is empty for none."""

    def __init__(self, url: str) -> None:
        self.url = url
        #: While Redis is away, when to try it again. 0 while it answers.
        self._resting_until = 0.0

    @cached_property
    def client(self) -> Redis:
        return Redis.from_url(
            self.url,
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),
        )

    def is_away(self) -> bool:
        """Whether this process's last attempt failed."""
        return bool(self._resting_until)

    def is_down(self) -> bool:
        """Whether there is a Redis, and it does not answer now."""
        return bool(self.url) and not self.attempt(lambda: self.client.ping())

    def attempt(self, action: Callable[[], object]) -> bool:
        """Run `action` and say whether it worked. After a failure Redis is left alone a moment."""
        if was_away := self.is_away():
            if time.monotonic() < self._resting_until:
                return False
            # One thread tries, and the rest go on.
            self._resting_until = time.monotonic() + REST_SECONDS
        try:
            action()
        except (RedisError, KombuError, OSError) as error:
            if not self.is_away():
                logger.warning("Redis does not answer: %s", error)
            self._resting_until = time.monotonic() + REST_SECONDS
            return False
        if was_away:
            self._resting_until = 0.0
            logger.info("Redis answers again")
        return True


def broker() -> Link:
    return _link_to(settings.REDIS_URL)


def limits() -> Link:
    return _link_to(settings.LIMITS_REDIS_URL or settings.REDIS_URL)


def live() -> Link:
    return _link_to(settings.LIVE_REDIS_URL or settings.REDIS_URL)


_link_to = cache(Link)
