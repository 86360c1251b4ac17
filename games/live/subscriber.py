"""A process's one connection for news, subscribed to just the topics that it streams."""

import asyncio
import logging
from collections.abc import Callable, Collection

from redis import RedisError
from redis.asyncio import Redis
from redis.asyncio.client import PubSub

from games.notify import CHANNEL_PREFIX, SENDER

logger = logging.getLogger(__name__)

QUIET_SECONDS = 5


class Subscriber:
    """`heard` is also called as a subscription begins, since news may have come just before."""

    def __init__(self, topics: Collection[str], heard: Callable[[str], None]) -> None:
        self._topics, self._heard = topics, heard
        self._to_review: set[str] = set()
        self._wake = asyncio.Event()
        self._has_answered = self._is_listening = False

    def review(self, topic: str) -> None:
        """It has come into `topics`, or gone out."""
        if self._is_listening:
            self._to_review.add(topic)
            self._wake.set()

    async def listen(self, url: str) -> None:
        while True:
            try:
                await self._listen_until_lost(url)
            except* (RedisError, OSError) as errors:
                logger.warning("Streams lost Redis, and are polling: %r", errors.exceptions[0])
            except* Exception as errors:
                failure = errors.exceptions[0]
                logger.error("Streams could not use a message from Redis", exc_info=failure)
            self._is_listening = False
            await asyncio.sleep(1)

    async def _listen_until_lost(self, url: str) -> None:
        client = Redis.from_url(url, decode_responses=True, socket_connect_timeout=1)
        async with client, client.pubsub() as link, asyncio.TaskGroup() as tasks:
            # Nobody sends to it. It keeps the connection a subscriber's while nothing is streamed.
            await link.subscribe(CHANNEL_PREFIX + SENDER)
            self._is_listening, self._to_review = True, set(self._topics)
            self._wake.set()
            tasks.create_task(self._follow_the_topics(link))
            tasks.create_task(self._watch(link))
            async for message in link.listen():
                self._has_answered = True
                if message["type"] in ("message", "subscribe") and message["data"] != SENDER:
                    self._heard(message["channel"].removeprefix(CHANNEL_PREFIX))

    async def _follow_the_topics(self, link: PubSub) -> None:
        while await self._wake.wait():
            self._wake.clear()
            topics, self._to_review = self._to_review, set()
            wanted = {topic for topic in topics if topic in self._topics}
            for command, chosen in ((link.subscribe, wanted), (link.unsubscribe, topics - wanted)):
                if chosen:
                    await command(*(CHANNEL_PREFIX + topic for topic in chosen))

    async def _watch(self, link: PubSub) -> None:
        """A connection that died without a word would otherwise look like a quiet one."""
        while True:
            self._has_answered = False
            async with asyncio.timeout(QUIET_SECONDS):
                await link.ping()
            await asyncio.sleep(QUIET_SECONDS)
            if not self._has_answered:
                raise TimeoutError
