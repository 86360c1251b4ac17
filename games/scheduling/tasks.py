"""The Celery task, and queueing it. It carries ids alone, and may be lost or run twice."""

import threading
from collections.abc import Iterable
from functools import partial
from typing import Any
from uuid import UUID

from celery import shared_task
from django.conf import settings
from kombu import Producer

from common import redis_link
from common.db.outages import guarded
from games.scheduling import schedule, uptime

_thread = threading.local()


@shared_task(name="games.play_due")
def play_due(game_ids: list[str], asked_at: int = 0) -> None:
    """Never retried: if it fails or is lost, the sweeper sends another."""
    guarded(partial(schedule.play_due, [UUID(each) for each in game_ids], asked_at))
    guarded(uptime.share_disk_failure)


def queue_due(game_ids: Iterable[UUID], asked_at: int) -> bool:
    """Ask a worker to do what is due in these games. False if the broker is away."""
    arguments = ([str(game_id) for game_id in game_ids], asked_at)
    return redis_link.broker().attempt(
        lambda: play_due.apply_async(arguments, producer=_producer(), retry=False)
    )


def backlog() -> int:
    """How many tasks wait in Redis for a worker. 0 if there is no telling."""
    lengths: list[Any] = []
    if (broker := redis_link.broker()).url:
        name = settings.CELERY_TASK_DEFAULT_QUEUE
        broker.attempt(lambda: lengths.append(broker.client.llen(name)))
    return int(lengths[0]) if lengths else 0


def _producer() -> Producer:
    """On this thread's own connection, which gives up at once. Celery's would wait and retry."""
    if not hasattr(_thread, "producer"):
        wait = redis_link.TIMEOUT_SECONDS
        options = {"socket_timeout": wait, "socket_connect_timeout": wait, "max_retries": 0}
        connection = play_due.app.connection_for_write(transport_options=options)
        _thread.producer = Producer(connection, auto_declare=False)
    producer: Producer = _thread.producer
    return producer
