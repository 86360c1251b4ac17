"""Transactions and connections, as every app uses them."""

import selectors
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from django.db import OperationalError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from common.db import batch

# SQLite's own wait is a sleep-and-retry that starves writers; a lock queues them.
_sqlite_writer = threading.RLock()
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)

#: Set once a process serves. Until then a statement may take any time, as a migration's does.
waits_are_limited = threading.Event()
#: Set from when a commit is found waiting for a lost standby, until another goes through.
commits_hang = threading.Event()


@contextmanager
def write_transaction(*, savepoint: bool = True) -> Iterator[None]:
    """A transaction that will write."""
    if batch.current.get():
        raise batch.MustRunAlone
    db = connections["default"]
    turn = _sqlite_turn(db) if db.vendor == "sqlite" else nullcontext()
    with turn, transaction.atomic(savepoint=savepoint):
        yield


def after_commit(action: Callable[[], object]) -> None:
    """Its failure is only logged, since the change is safe by then and its caller must hear so."""
    batch.once_committed(lambda: transaction.on_commit(lambda: action(), robust=True))


def writes_together() -> AbstractContextManager[None]:
    """One transaction on SQLite, where it is free. On PostgreSQL it would cost round trips."""
    return write_transaction() if connections["default"].vendor == "sqlite" else nullcontext()


@contextmanager
def _sqlite_turn(db: BaseDatabaseWrapper) -> Iterator[None]:
    # Or, with another process holding the file, each writer in the queue would wait in turn.
    if not _sqlite_writer.acquire(timeout=db.settings_dict["OPTIONS"]["timeout"]):
        raise OperationalError("database is locked")
    try:
        yield
    finally:
        _sqlite_writer.release()


def refresh_connection() -> None:
    """Drop this thread's connection if it broke or the server hung up, so the next query works.

    An idle PostgreSQL socket has something to read only when the server has said goodbye.
    Looking costs no round trip, which Django's own health check does on every request.
    """
    if batch.current.get():  # the batch has just looked
        return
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
