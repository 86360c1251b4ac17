"""Deleting old rows beside live play."""

from typing import Any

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
    return removed
