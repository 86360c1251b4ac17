"""All of a process's streams, fed by one thread with one database connection."""

import asyncio
import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from uuid import UUID

from django.conf import settings
from django.db import InterfaceError, OperationalError

from common import outages
from games import metrics, notify
from games.live import subscriber
from games.live.feed import Feed
from games.live.reading import fill

logger = logging.getLogger(__name__)

#: The backstop for lost nudges, and the longest that a quiet stream outlives its reader's access.
POLL_SECONDS = 2.0
#: A poll goes in slices, so that news for a live table never waits behind all of it.
POLL_SLICE = 250
#: On a busy server, news gathers this long between reads, so that tables share their queries.
GATHER_SECONDS = 0.015
#: And this long, while that many feeds or more have news at once.
BUSY_GATHER_SECONDS, BUSY_FEEDS = 0.03, 8


class Hub:
    """A feed is read for only after its last batch was sent, so a slow reader costs one batch."""

    def __init__(self) -> None:
        self._news: dict[Feed, asyncio.Event] = {}
        self._by_topic: dict[str, set[Feed]] = defaultdict(set)
        self._by_player: Counter[UUID] = Counter()
        self._open = 0
        self._counting = threading.Lock()
        self._changed: set[Feed] = set()
        self._sending: set[Feed] = set()
        self._wake = asyncio.Event()
        self._reader = ThreadPoolExecutor(1, thread_name_prefix="streams")
        self._tasks: list[asyncio.Task[None]] = []
        self._closing = False

    def open_streams(self) -> int:
        return self._open

    def streams_of(self, player_id: UUID) -> int:
        return self._by_player[player_id]

    def count(self, player_id: UUID, change: int) -> None:
        """From any thread: a stream counts from its view on, so a burst cannot pass the cap."""
        with self._counting:
            self._open += change
            self._by_player[player_id] += change
            if not self._by_player[player_id]:
                del self._by_player[player_id]
        metrics.OPEN_STREAMS.inc(change)

    async def serve(self, feed: Feed, send: Callable[[bytes], Awaitable[None]]) -> None:
        """Send the feed's batches until it closes."""
        news = self._add(feed)
        try:
            while not self._closing:
                await news.wait()
                news.clear()
                if feed in self._sending:
                    await send(feed.take())
                if feed.closed:
                    return
                self._sending.discard(feed)
                if feed.behind or feed in self._changed:
                    self._mark({feed})
        finally:
            self._remove(feed)

    def close(self) -> None:
        """End every stream, as the process stops. Clients reconnect and resume."""
        self._closing = True
        for news in self._news.values():
            news.set()
        for task in self._tasks:
            task.cancel()

    def _add(self, feed: Feed) -> asyncio.Event:
        if not self._tasks:
            self._start()
        self._news[feed] = asyncio.Event()
        self._by_topic[str(feed.topic)].add(feed)
        self._mark({feed})  # something may have happened since its first batch was read
        return self._news[feed]

    def _remove(self, feed: Feed) -> None:
        del self._news[feed]
        self._changed.discard(feed)
        self._sending.discard(feed)
        topic = str(feed.topic)
        self._by_topic[topic].discard(feed)
        if not self._by_topic[topic]:
            del self._by_topic[topic]

    def _start(self) -> None:
        loop = asyncio.get_running_loop()
        self._tasks.append(loop.create_task(self._pump()))
        notify.local_listeners.append(lambda text: loop.call_soon_threadsafe(self._heard, text))
        if settings.REDIS_URL:
            listening = subscriber.listen(self._heard, lambda: self._mark(set(self._news)))
            self._tasks.append(loop.create_task(listening))

    def _heard(self, message: str) -> None:
        for topic in message.split():
            if feeds := self._by_topic.get(topic):
                self._mark(feeds)

    def _mark(self, feeds: set[Feed]) -> None:
        self._changed |= feeds
        self._wake.set()

    async def _pump(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            next_poll = loop.time() + POLL_SECONDS
            while loop.time() < next_poll:
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(next_poll):
                        await self._wake.wait()
                await self._read_changed()
            everyone = list(self._news)
            for start in range(0, len(everyone), POLL_SLICE):
                await self._read(everyone[start : start + POLL_SLICE], polling=True)
                await self._read_changed()

    async def _read_changed(self) -> None:
        self._wake.clear()
        ready = self._changed - self._sending
        self._changed -= ready
        if ready:
            loop = asyncio.get_running_loop()
            gather = BUSY_GATHER_SECONDS if len(ready) >= BUSY_FEEDS else GATHER_SECONDS
            next_read = loop.time() + gather
            await self._read(list(ready), polling=False)
            await asyncio.sleep(next_read - loop.time())

    async def _read(self, feeds: list[Feed], *, polling: bool) -> None:
        feeds = [feed for feed in feeds if feed in self._news and feed not in self._sending]
        if not feeds:
            return
        try:
            work = partial(fill, feeds, polling=polling)
            await asyncio.get_running_loop().run_in_executor(self._reader, work)
        except (OperationalError, InterfaceError) as error:
            outages.report(error)
        except Exception:
            logger.exception("Streams could not be read")
        for feed in feeds:
            feed.beat()
            if feed.has_news and feed in self._news:
                self._sending.add(feed)
                self._news[feed].set()


hub = Hub()
