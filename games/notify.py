"""Tell streams and workers that something was committed.

Both messages are hints that may be lost: streams also poll, and the sweeper finds what is overdue.
They carry ids alone, so Redis never holds a card.
"""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any
from uuid import UUID

from celery import current_app
from django.conf import settings
from django.db import transaction
from kombu.connection import Connection, ConnectionPool

from clubs import redis_link

CHANNEL = "spades:changed"
STEP_TASK = "games.step"

#: Called with each message when it cannot go through Redis.
local_listeners: list[Callable[[str], object]] = []


def after_commit(action: Callable[[], object]) -> None:
    # Robust, because the move is safe by now and its caller must hear so.
    transaction.on_commit(lambda: action(), robust=True)


def changed(*topics: UUID | None) -> None:
    """Wake the streams of these games and players, once the transaction commits."""
    after_commit(partial(_publish, topics))


def queue_step(game_id: UUID, turn: int, *, delay: float = 0) -> bool:
    """Ask a worker to do what is due at this turn of the game. False if the broker is away."""

    def send() -> None:
        with _broker().acquire(block=True) as link:
            current_app.send_task(
                STEP_TASK,
                (str(game_id), turn),
                countdown=delay if delay > 0 else None,
                connection=link,
                retry=False,
                ignore_result=True,
            )

    return redis_link.attempt(send)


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


@cache
def _broker() -> ConnectionPool:
    """Connections for publishing, which give up at once. A worker's own must wait patiently."""
    impatient = {
        "socket_timeout": redis_link.TIMEOUT_SECONDS,
        "socket_connect_timeout": redis_link.TIMEOUT_SECONDS,
        "max_retries": 0,
    }
    return Connection(settings.CELERY_BROKER_URL, transport_options=impatient).Pool(limit=32)
