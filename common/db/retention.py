"""Deleting old rows beside live play."""

import time
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from common.db import write_transaction

BATCH = 500


def remove(rows: QuerySet[Any], *, dry_run: bool) -> int:
    """Delete the rows and count them, without what cascades. A dry run only counts.

    Each batch is a transaction of its own, so that a move never waits long for SQLite's lock.
    """
    if dry_run:
        return rows.count()
    removed = 0
    while batch := list(rows.values_list("pk", flat=True)[:BATCH]):
        with write_transaction():
            _, counts = rows.filter(pk__in=batch).delete()
        removed += counts.get(rows.model._meta.label, 0)
        if len(batch) == BATCH:
            give_way()
    return removed


def give_way() -> None:
    """Between batches. Another process tries for SQLite's lock only ten times a second."""
    if connection.vendor == "sqlite":
        time.sleep(0.15)
