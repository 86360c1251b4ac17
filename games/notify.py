"""Tell streams and workers that something was committed.

Both messages are hints that may be lost: streams also poll, and the sweeper finds what is overdue.
They carry ids alone, so Redis never holds a card.
"""

import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any
from uuid import UUID, uuid4

from celery import current_app
from django.conf import settings
from django.db import transaction
from kombu import Connection, Producer

from common import redis_link

CHANNEL = "spades:changed"
STEP_TASK = "games.step"

#: Called with each message when it cannot go through Redis.
local_listeners: list[Callable[[str], object]] = []

_thread = threading.local()


def after_commit(action: Callable[[], object]) -> None:
    # Robust, because the move is safe by now and its caller must hear so.
    transaction.on_commit(lambda: action(), robust=True)


def changed(*topics: UUID | None) -> None:
    """Wake the streams of these games and players, once the transaction commits."""
    after_commit(partial(_publish, topics))


def queue_step(game_id: UUID, turn: int, *, delay: float = 0) -> bool:
    """Ask a worker to do what is due at this turn of the game. False if the broker is away."""

    # What `send_task` does, less its routing and declaring, which cost more than the rest.
    amqp: Any = current_app.amqp
    task = amqp.as_task_v2(
        str(uuid4()),
        STEP_TASK,
        (str(game_id), turn),
        countdown=max(delay, 0),
        ignore_result=True,
        argsrepr="",
        kwargsrepr="",
    )
    return redis_link.attempt(
        lambda: _producer().publish(
            task.body,
            routing_key=settings.CELERY_TASK_DEFAULT_QUEUE,
            headers=task.headers,
            **task.properties,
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


def _producer() -> Producer:
    """This thread's own, which gives up at once. A worker's consumer must wait patiently."""
    if not hasattr(_thread, "producer"):
        impatient = {
            "socket_timeout": redis_link.TIMEOUT_SECONDS,
            "socket_connect_timeout": redis_link.TIMEOUT_SECONDS,
            "max_retries": 0,
        }
        link = Connection(settings.CELERY_BROKER_URL, transport_options=impatient)
        _thread.producer = Producer(link, serializer="json")
    producer: Producer = _thread.producer
    return producer
