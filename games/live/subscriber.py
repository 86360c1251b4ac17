"""A process's one subscription to Redis."""

import asyncio
import logging
from collections.abc import Callable

from django.conf import settings
from redis import RedisError
from redis.asyncio import Redis

from games.notify import CHANNEL, SENDER

logger = logging.getLogger(__name__)

QUIET_SECONDS = 5


async def listen(heard: Callable[[str], None], subscribed: Callable[[], None]) -> None:
    """Pass on other processes' messages. Some may be missed before each call of `subscribed`."""
    while True:
        try:
            await _subscribe(heard, subscribed)
        except (RedisError, OSError) as error:
            logger.warning("Streams lost Redis, and are polling: %r", error)
        except Exception:
            logger.exception("Streams could not use a message from Redis")
        await asyncio.sleep(1)


async def _subscribe(heard: Callable[[str], None], subscribed: Callable[[], None]) -> None:
    client = Redis.from_url(settings.REDIS_URL, decode_responses=True, socket_connect_timeout=1)
    async with client, client.pubsub() as channel:
        await channel.subscribe(CHANNEL)
        pinged = False
        while True:
            message = await channel.get_message(timeout=QUIET_SECONDS)
            if message is None:
                # A connection that died without a word would otherwise look like a quiet one.
                if pinged:
                    raise TimeoutError
                await channel.ping()
            elif message["type"] == "message":
                if not message["data"].startswith(SENDER):
                    heard(message["data"])
            elif message["type"] == "subscribe":
                subscribed()
            pinged = message is None
