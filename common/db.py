"""Transactions and connections, as every app uses them."""

import selectors
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import connections, transaction

# SQLite's own wait is a sleep-and-retry that starves writers; a lock queues them.
_sqlite_writer = threading.RLock()
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


@contextmanager
def write_transaction() -> Iterator[None]:
    """A transaction that will write."""
    turn = _sqlite_writer if connections["default"].vendor == "sqlite" else nullcontext()
    with turn, transaction.atomic():
        yield


def refresh_connection() -> None:
    """Drop this thread's connection if it broke or the server hung up, so the next query works.

    An idle PostgreSQL socket has something to read only when the server has said goodbye.
    Looking costs no round trip, which Django's own health check does on every request.
    """
    db = connections["default"]
    if db.connection is None or db.in_atomic_block:
        return
    db.close_if_unusable_or_obsolete()
    if db.vendor == "postgresql" and db.connection is not None:
        if db.connection.closed:
            db.close()
            return
        with _Selector() as selector:
            selector.register(db.connection.fileno(), selectors.EVENT_READ)
            if selector.select(0):
                db.close()
