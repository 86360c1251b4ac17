"""The one way to send something out: store a row in the transaction that causes it.

A job claims the rows that are due, and records what came of them. Each attempt has a thread of its
own, with no connection to the database, so nothing waits for a receiver.
"""

import time
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import timedelta
from random import uniform
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import models
from django.utils import timezone

from common.db import write_transaction

#: The least wait after each failure: 75 hours in all. One more failure gives the row up.
SCHEDULE = [
    *(timedelta(seconds=each) for each in (5, 60, 5 * 60, 30 * 60)),
    *(timedelta(hours=each) for each in (2, 5, 10, 14, 20, 24)),
]
#: Each wait is longer by up to this share, so that what failed together does not return together.
JITTER = 0.2
#: Between rounds, for a second after a delivery. A dead receiver's backlog gets the usual pace.
BUSY_SECONDS = 0.1


class Outgoing(models.Model):
    due_at = models.DateTimeField(null=True)  # null once it is delivered or given up
    failures = models.IntegerField(default=0)

    class Meta:
        abstract = True


Row = TypeVar("Row", bound=Outgoing)


class Delivery(NamedTuple):
    """What came of one attempt."""

    delivered: bool
    #: The receiver will never take it.
    final: bool = False
    wait_asked: timedelta = timedelta(0)
    #: For the carrier's own `record`.
    details: Any = None


class Carrier(Generic[Row]):
    """Sends the rows of one model. Add an instance to `CARRIERS`."""

    #: The most attempts at one receiver at a time.
    at_once: int
    #: A claimed row falls due again after this, in case its sender died. It outlasts any attempt.
    claim: timedelta
    retries = len(SCHEDULE)

    def receivers(self) -> Mapping[Hashable, models.QuerySet[Row]]:
        """The rows of each receiver that may be sent to now."""
        raise NotImplementedError

    def prepare(self, row: Row) -> Callable[[], Delivery] | None:
        """The attempt, which must not raise or touch the database. None if there is none."""
        raise NotImplementedError

    def record(self, row: Row, delivery: Delivery) -> None:
        """In the transaction that stores the next `due_at`. `row` is as it was claimed."""


CARRIERS: list[Carrier[Any]] = []


class Parcel(NamedTuple):
    carrier: Carrier[Any]
    receiver: Hashable
    rows: models.QuerySet[Any]
    attempt: Future[Delivery]


class Outbox:
    def __init__(self) -> None:
        #: They stay in hand until their outcome is committed, so an outage loses none.
        self.in_hand: dict[Outgoing, Parcel] = {}
        self._busy_until = 0.0

    def do_round(self) -> float | None:
        """Record the attempts that have ended, and start those that are due."""
        self._record_ended()
        for carrier in CARRIERS:
            for receiver, rows in carrier.receivers().items():
                busy = [row.pk for row, each in self.in_hand.items() if each.receiver == receiver]
                room = carrier.at_once - len(busy)
                for row in claim(rows.exclude(pk__in=busy), room, carrier.claim):
                    if attempt := carrier.prepare(row):
                        thread = ThreadPoolExecutor(1, "outbox")
                        self.in_hand[row] = Parcel(carrier, receiver, rows, thread.submit(attempt))
                        thread.shutdown(wait=False)
        return BUSY_SECONDS if time.monotonic() < self._busy_until else None

    def _record_ended(self) -> None:
        ended = {row: each for row, each in self.in_hand.items() if each.attempt.done()}
        if ended:
            with write_transaction():
                for row, parcel in ended.items():
                    _record(row, parcel)
        for row, parcel in ended.items():
            del self.in_hand[row]
            if parcel.attempt.result().delivered:
                self._busy_until = time.monotonic() + 1


def claim(rows: models.QuerySet[Row], most: int, span: timedelta) -> list[Row]:
    """Those that have been due longest. No other process takes them for the `span`."""
    now = timezone.now()
    due = rows.filter(due_at__lte=now)
    # Checked first, so that an idle round never takes SQLite's lock.
    if not (most and due.exists()):
        return []
    with write_transaction():
        claimed = list(due.order_by("due_at").select_for_update(skip_locked=True)[:most])
        rows.filter(pk__in=[row.pk for row in claimed]).update(due_at=now + span)
    for row in claimed:
        row.due_at = now + span
    return claimed


def _record(row: Outgoing, parcel: Parcel) -> None:
    delivery, due_at = parcel.attempt.result(), None
    if not (delivery.delivered or delivery.final or row.failures >= parcel.carrier.retries):
        wait = max(SCHEDULE[row.failures], delivery.wait_asked) * uniform(1, 1 + JITTER)
        due_at = timezone.now() + wait
    # If `due_at` has changed, staff have asked for it again, or another process has claimed it.
    still_claimed = parcel.rows.filter(pk=row.pk, due_at=row.due_at)
    still_claimed.update(due_at=due_at, failures=row.failures + (not delivery.delivered))
    parcel.carrier.record(row, delivery)
