"""The Celery worker, the same inside `serve` and on its own."""

import logging
import os
import socket
from collections.abc import Callable
from typing import Any

from celery.app import trace
from celery.worker import state
from celery.worker.consumer import Consumer as CeleryConsumer
from kombu.connection import Connection

from common import roll_call
from spades_api.celery import app
from spades_api.http.health import pulse

logger = logging.getLogger(__name__)

THREADS = 4


class Consumer(CeleryConsumer):
    task_consumer: Any
    _beats: Any = None

    def ensure_connected(self, conn: Connection) -> Connection:
        """Try every second. Celery backs off to 30, and tables would wait that out."""

        def failed(error: Exception, interval: float) -> None:
            logger.warning("The worker cannot reach Redis: %s", error)

        conn.ensure_connection(
            failed, interval_start=1, interval_step=0, callback=state.maybe_shutdown
        )
        self.first_connection_attempt = False
        return conn

    def on_ready(self) -> None:
        super().on_ready()
        # On losing Redis, kombu would dump the tasks in hand to a file. The sweeper resends.
        self.task_consumer.channel.do_restore = False
        # Through the pool, so that a beat shows a connected consumer and a thread that is free.
        self._stop_beating()
        self._beats = self.timer.call_repeatedly(1, self._beat)
        self._beat()

    def on_close(self) -> None:
        self._stop_beating()
        super().on_close()

    def _stop_beating(self) -> None:
        if self._beats:
            self._beats.cancel()

    def _beat(self) -> None:
        self.pool.apply_async(pulse.beat, callback=lambda result: roll_call.beat("worker"))


def prepare(threads: int = THREADS) -> Callable[[], None]:
    """Gives what works until `ask_to_stop`. The expert releases the GIL, so threads share it.

    Call it before other threads use Celery, whose modules deadlock if two import them at once.
    """
    app.connection_for_write().get_transport_cls()
    hostname = f"spades-{os.getpid()}@{socket.gethostname()}"
    trace.setup_worker_optimizations(app, hostname)
    # Not `app.Worker`, which takes over the process's signals and its logging.
    controller: Any = app.WorkController
    worker = controller(
        hostname=hostname,
        pool_cls="threads",
        consumer_cls=Consumer,
        concurrency=threads,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    return worker.start  # type: ignore[no-any-return]


def ask_to_stop() -> None:
    """It finishes the moves that it has begun. The sweeper queues the rest again."""
    state.should_stop = 0  # type: ignore[assignment]
