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

_resting_until = 0.0


@cache
def client() -> Redis:
    return Redis.from_url(
        settings.REDIS_URL,
        socket_timeout=TIMEOUT_SECONDS,
        socket_connect_timeout=TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 0),
    )


def attempt(action: Callable[[], object]) -> bool:
    """Run `action` and say whether it worked. After a failure Redis is left alone for a moment."""
    global _resting_until
    if time.monotonic() < _resting_until:
        return False
    try:
        action()
    except (RedisError, KombuError, OSError) as error:
        _resting_until = time.monotonic() + REST_SECONDS
        logger.warning("Redis did not answer: %s", type(error).__name__)
        return False
    return True
