"""Tell streams and workers that something was committed.

Both messages are nudges that may be lost: streams also poll, and the sweeper finds what is overdue.
They carry ids alone, so Redis never holds a card.
"""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from queue import Empty, SimpleQueue
from typing import Any
from uuid import UUID, uuid4

from celery import current_app
from django.conf import settings
from django.db import transaction
from kombu import Connection

from common import redis_link

CHANNEL = "spades:changed"
PLAY_TASK = "games.play_due"
MAIL_TASK = "games.send_mail"

#: Nudges gather this long between messages to Redis.
GATHER_SECONDS = 0.02
#: The first word of this process's messages, so that it can pass over its own.
SENDER = str(uuid4())

#: Called with each message from this process.
local_listeners: list[Callable[[str], object]] = []

_thread = threading.local()
_unsent: SimpleQueue[str] = SimpleQueue()


def after_commit(action: Callable[[], object]) -> None:
    # Robust, because the move is safe by now and its caller must hear so.
    transaction.on_commit(lambda: action(), robust=True)


def changed(*topics: UUID | None) -> None:
    """Wake the streams of these games and players, once the transaction commits."""
    after_commit(partial(_publish, topics))


def queue_due(game_ids: Iterable[UUID], asked_at: int) -> bool:
    """Ask a worker to do what is due in these games. False if the broker is away."""
    return queue(PLAY_TASK, [str(game_id) for game_id in game_ids], asked_at)


def queue(task: str, *arguments: object) -> bool:
    """Ask a worker to run a task. False if the broker is away."""
    return redis_link.attempt(
        lambda: current_app.send_task(
            task, arguments, connection=_broker(), retry=False, ignore_result=True
        )
    )


def backlog() -> int:
    """How many tasks wait in Redis for a worker. 0 if there is no telling."""
    lengths: list[Any] = []
    if settings.REDIS_URL:
        name = settings.CELERY_TASK_DEFAULT_QUEUE
        redis_link.attempt(lambda: lengths.append(redis_link.client().llen(name)))
    return int(lengths[0]) if lengths else 0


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


def _broker() -> Connection:
    """This thread's own connection, which gives up at once. Celery's pool would wait and retry."""
    if not hasattr(_thread, "broker"):
        _thread.broker = current_app.connection_for_write(
            transport_options={
                "socket_timeout": redis_link.TIMEOUT_SECONDS,
                "socket_connect_timeout": redis_link.TIMEOUT_SECONDS,
                "max_retries": 0,
            }
        )
    broker: Connection = _thread.broker
    return broker
