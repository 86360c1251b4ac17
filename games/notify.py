"""Tell streams and workers that something was committed.

Both messages are nudges that may be lost: streams also poll, and the sweeper finds what is overdue.
They carry ids alone, so Redis never holds a card.
"""

import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any
from uuid import UUID

from celery import current_app
from django.conf import settings
from django.db import transaction
from kombu import Connection

from common import redis_link

CHANNEL = "spades:changed"
PLAY_TASK = "games.play_due"

#: Called with each message when it cannot go through Redis.
local_listeners: list[Callable[[str], object]] = []

_thread = threading.local()


def after_commit(action: Callable[[], object]) -> None:
    # Robust, because the move is safe by now and its caller must hear so.
    transaction.on_commit(lambda: action(), robust=True)


def changed(*topics: UUID | None) -> None:
    """Wake the streams of these games and players, once the transaction commits."""
    after_commit(partial(_publish, topics))


def queue_due(game_ids: Iterable[UUID], asked_at: int) -> bool:
    """Ask a worker to do what is due in these games. False if the broker is away."""
    return redis_link.attempt(
        lambda: current_app.send_task(
            PLAY_TASK,
            ([str(game_id) for game_id in game_ids], asked_at),
            connection=_broker(),
            retry=False,
            ignore_result=True,
        )
    )


def backlog() -> int:
    """How many tasks wait in Redis for a worker. 0 if there is no telling."""
    lengths: list[Any] = []
    if settings.REDIS_URL:
        queue = settings.CELERY_TASK_DEFAULT_QUEUE
        redis_link.attempt(lambda: lengths.append(redis_link.client().llen(queue)))
    return int(lengths[0]) if lengths else 0


def _publish(topics: Iterable[UUID | None]) -> None:
    message = " ".join(str(topic) for topic in topics if topic)
    if settings.REDIS_URL and redis_link.attempt(
        lambda: redis_link.client().publish(CHANNEL, message)
    ):
        return
    for listener in local_listeners:
        listener(message)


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
