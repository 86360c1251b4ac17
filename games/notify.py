"""Tell the streams that something was committed.

The message may be lost, since streams also poll. It carries ids alone, so Redis never holds a card.
Each game and each player has a channel, so that a process hears only of those that it streams.
"""

import threading
import time
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cache, partial
from queue import Empty, SimpleQueue
from uuid import UUID, uuid4

from common import redis_link
from common.db import after_commit

#: A topic's channel is this, and then its id.
CHANNEL_PREFIX = "spades:changed:"

#: Changes gather this long between trips to Redis.
GATHER_SECONDS = 0.02
#: All that this process's messages say, so that it can pass over its own.
SENDER = str(uuid4())

#: Called with the topics of each change that this process makes.
local_listeners: list[Callable[[list[str]], object]] = []

_unsent: SimpleQueue[list[str]] = SimpleQueue()


def changed(*topics: UUID | None) -> None:
    """Wake the streams of these games and players, once the transaction commits."""
    after_commit(partial(_publish, topics))


def _publish(ids: Iterable[UUID | None]) -> None:
    topics = [str(each) for each in ids if each]
    if redis_link.live().url:
        _unsent.put(topics)
        _start_publisher()
    for listener in local_listeners:
        listener(topics)


@cache
def _start_publisher() -> None:
    threading.Thread(target=_publish_for_ever, name="publisher", daemon=True).start()


def _publish_for_ever() -> None:
    """On a thread of its own, so that no move waits for Redis, and many share a trip."""
    while True:
        topics = set(_unsent.get())
        with suppress(Empty):
            while True:
                topics.update(_unsent.get_nowait())
        if (link := redis_link.live()).url:
            link.attempt(partial(_send, link, topics))
        time.sleep(GATHER_SECONDS)


def _send(link: redis_link.Link, topics: Collection[str]) -> None:
    with link.client.pipeline(transaction=False) as trip:
        for topic in topics:
            trip.publish(CHANNEL_PREFIX + topic, SENDER)
        trip.execute()
