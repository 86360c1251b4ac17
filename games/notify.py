"""Tell the streams that something was committed.

The message may be lost, since streams also poll. It carries ids alone, so Redis never holds a card.
"""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from queue import Empty, SimpleQueue
from uuid import UUID, uuid4

from django.conf import settings

from common import redis_link
from common.db import after_commit

CHANNEL = "spades:changed"

#: Changes gather this long between messages to Redis.
GATHER_SECONDS = 0.02
#: The first word of this process's messages, so that it can pass over its own.
SENDER = str(uuid4())

#: Called with each message from this process.
local_listeners: list[Callable[[str], object]] = []

_unsent: SimpleQueue[str] = SimpleQueue()


def changed(*topics: UUID | None) -> None:
    """Wake the streams of these games and players, once the transaction commits."""
    after_commit(partial(_publish, topics))


def _publish(topics: Iterable[UUID | None]) -> None:
    message = " ".join(str(topic) for topic in topics if topic)
    if settings.REDIS_URL:
        _unsent.put(message)
        _start_publisher()
    for listener in local_listeners:
        listener(message)


@cache
def _start_publisher() -> None:
    threading.Thread(target=_publish_for_ever, name="publisher", daemon=True).start()


def _publish_for_ever() -> None:
    """On a thread of its own, so that no move waits for Redis, and many share a message."""
    while True:
        words = [SENDER, _unsent.get()]
        with suppress(Empty):
            while True:
                words.append(_unsent.get_nowait())
        if settings.REDIS_URL:
            redis_link.attempt(partial(redis_link.client().publish, CHANNEL, " ".join(words)))
        time.sleep(GATHER_SECONDS)
