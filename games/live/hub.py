"""All of a process's streams, fed by one thread with one database connection."""

import asyncio
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from math import inf
from typing import Protocol
from uuid import UUID

from common import redis_link, strain
from common.db import outages
from games import metrics, notify
from games.live.feed import Feed
from games.live.reading import fill
from games.live.subscriber import Subscriber

#: The backstop for lost messages, and the longest that a quiet stream outlives its reader's access.
POLL_SECONDS = 2.0
#: A poll goes in slices, so that news for a live table never waits behind all of it.
POLL_SLICE = 250
#: After a read, news gathers this long, so that a busy server's tables share their queries.
GATHER_SECONDS = 0.015
#: It gathers twice as long while this many feeds have news at once.
BUSY_FEEDS = 8
#: Beside the players' feeds, a read takes this many that only watch.
OTHERS_IN_A_READ = 100
#: A feed that is catching up takes the room of this many.
CATCHING_UP = 50


class Outlet(Protocol):
    async def write(self, batch: bytes, more: bool = True) -> None: ...


class Hub:
    """A feed is read for only after its last batch was sent, so a slow reader costs one batch."""

    def __init__(self) -> None:
        self._outlets: dict[Feed, Outlet] = {}
        self._by_topic: dict[str, set[Feed]] = defaultdict(set)
        self._subscriber = Subscriber(self._by_topic, self._heard)
        self._by_player: Counter[UUID] = Counter()
        self._comers_and_goers: set[UUID] = set()
        self._open = 0
        self._counting = threading.Lock()
        self._changed: set[Feed] = set()
        #: Changed feeds that can wait, in the order that they are read.
        self._later: dict[Feed, None] = {}
        #: When the oldest change came: of those that wait, and of those that are being read.
        self._changed_at = self._in_hand_since = inf
        self._sending: dict[Feed, asyncio.Task[None]] = {}
        self._wake = asyncio.Event()
        self._reader = ThreadPoolExecutor(1, thread_name_prefix="streams")
        self._tasks: list[asyncio.Task[None]] = []
        self._closing = False

    def open_streams(self) -> int:
        return self._open

    def streams_of(self, player_id: UUID) -> int:
        return self._by_player[player_id]

    def readers(self) -> set[UUID]:
        with self._counting:
            return set(self._by_player)

    def take_comers_and_goers(self) -> set[UUID]:
        """Those who have opened their first stream or closed their last, since the last call."""
        with self._counting:
            taken, self._comers_and_goers = self._comers_and_goers, set()
        return taken

    def waiting_for(self) -> float:
        """The seconds for which a player's news has waited to be sent."""
        return max(0, time.monotonic() - min(self._changed_at, self._in_hand_since))

    def count(self, player_id: UUID, change: int) -> None:
        """From any thread: a stream counts from its view on, so a burst cannot pass the cap."""
        with self._counting:
            self._open += change
            self._by_player[player_id] += change
            if self._by_player[player_id] in (0, change):
                self._comers_and_goers.add(player_id)
            if not self._by_player[player_id]:
                del self._by_player[player_id]
        metrics.OPEN_STREAMS.inc(change)

    def add(self, feed: Feed, outlet: Outlet) -> None:
        """Send the feed's batches to `outlet`, and end it once the feed closes."""
        if not self._tasks:
            self._start()
        self._outlets[feed] = outlet
        if (topic := str(feed.topic)) not in self._by_topic:
            self._subscriber.review(topic)
        self._by_topic[topic].add(feed)
        self._mark({feed})  # something may have happened since its first batch was read
        if self._closing:
            self._send(feed, b"")

    def remove(self, feed: Feed) -> None:
        del self._outlets[feed]
        self._changed.discard(feed)
        self._later.pop(feed, None)
        if sending := self._sending.pop(feed, None):
            sending.cancel()
        topic = str(feed.topic)
        self._by_topic[topic].discard(feed)
        if not self._by_topic[topic]:
            del self._by_topic[topic]
            self._subscriber.review(topic)

    def close(self) -> None:
        """End every stream, as the process stops. Clients reconnect and resume."""
        self._closing = True
        for feed in self._outlets.keys() - self._sending:
            self._send(feed, b"")
        for task in self._tasks:
            task.cancel()

    def _send(self, feed: Feed, batch: bytes) -> None:
        """A task lasts for one batch: a task for each idle stream would take too much memory."""

        async def send() -> None:
            await self._outlets[feed].write(batch)
            if feed.closed or self._closing:
                await self._outlets[feed].write(b"", more=False)
                return
            del self._sending[feed]
            if feed.behind or feed in self._changed or feed in self._later:
                self._mark({feed})

        self._sending[feed] = asyncio.create_task(send())

    def _start(self) -> None:
        loop = asyncio.get_running_loop()
        self._tasks.append(loop.create_task(self._pump()))
        notify.local_listeners.append(lambda each: loop.call_soon_threadsafe(self._heard, *each))
        if url := redis_link.live().url:
            self._tasks.append(loop.create_task(self._subscriber.listen(url)))

    def _heard(self, *topics: str) -> None:
        for topic in topics:
            if feeds := self._by_topic.get(topic):
                self._mark(feeds)

    def _mark(self, feeds: set[Feed]) -> None:
        for feed in feeds:
            if feed.can_wait:
                self._later[feed] = None
            else:
                self._changed.add(feed)
        self._changed_at = min(self._changed_at, time.monotonic())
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
            everyone = list(self._outlets)
            for start in range(0, len(everyone), POLL_SLICE):
                feeds = everyone[start : start + POLL_SLICE]
                await self._read([feed for feed in feeds if feed not in self._later], polling=True)
                await self._read_changed()

    async def _read_changed(self) -> None:
        self._wake.clear()
        players = self._changed.difference(self._sending)
        self._changed -= players
        since, self._changed_at = self._changed_at, inf
        if ready := players.union(self._next_others()):
            self._in_hand_since = since
            next_read = time.monotonic() + GATHER_SECONDS * (2 if len(ready) >= BUSY_FEEDS else 1)
            await self._read(list(ready), polling=False)
            strain.note_wait(max(0, time.monotonic() - since), len(players))
            self._in_hand_since = inf
            await asyncio.sleep(next_read - time.monotonic())

    def _next_others(self) -> list[Feed]:
        taken, room = [], OTHERS_IN_A_READ
        for feed in self._later:
            if room <= 0:
                self._wake.set()
                break
            if feed not in self._sending:
                taken.append(feed)
                room -= CATCHING_UP if feed.behind else 1
        for feed in taken:
            del self._later[feed]
        return taken

    async def _read(self, feeds: list[Feed], *, polling: bool) -> None:
        feeds = [feed for feed in feeds if feed in self._outlets and feed not in self._sending]
        if not feeds:
            return
        work = partial(fill, feeds, polling=polling)
        await asyncio.get_running_loop().run_in_executor(self._reader, outages.guarded, work)
        for feed in feeds:
            feed.beat()
            if feed.has_news and feed in self._outlets:
                self._send(feed, feed.take())


hub = Hub()
