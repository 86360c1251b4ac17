"""Redis as something that is good to have: no request waits long for it, or fails without it."""

import logging
import time
from collections.abc import Callable
from functools import cache

from django.conf import settings
from kombu.exceptions import KombuError
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 0.25
REST_SECONDS = 1.0

#: While Redis is away, when to try it again. 0 while it answers.
_resting_until = 0.0


@cache
def client() -> Redis:
    return Redis.from_url(
        settings.REDIS_URL,
        socket_timeout=TIMEOUT_SECONDS,
        socket_connect_timeout=TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 0),
    )


def is_away() -> bool:
    """Whether this process's last attempt failed."""
    return bool(_resting_until)


def is_down() -> bool:
    """Whether there is a Redis, and it does not answer now."""
    return bool(settings.REDIS_URL) and not attempt(lambda: client().ping())


def attempt(action: Callable[[], object]) -> bool:
    """Run `action` and say whether it worked. After a failure Redis is left alone for a moment."""
    global _resting_until
    if was_away := is_away():
        if time.monotonic() < _resting_until:
            return False
        _resting_until = time.monotonic() + REST_SECONDS  # one thread tries, and the rest go on
    try:
        action()
    except (RedisError, KombuError, OSError) as error:
        if not is_away():
            logger.warning("Redis does not answer: %s", error)
        _resting_until = time.monotonic() + REST_SECONDS
        return False
    if was_away:
        _resting_until = 0.0
        logger.info("Redis answers again")
    return True
