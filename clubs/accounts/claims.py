"""Taking a unique value without breaking its constraint, whose error PostgreSQL logs in full."""

from hashlib import sha256
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from common.db import sql


def is_free(value: str, holders: QuerySet[Any]) -> bool:
    """Whether `holders` is empty. A rival for `value` waits here until this transaction ends."""
    if connection.vendor == "postgresql":  # SQLite has one writer at a time
        key = int.from_bytes(sha256(value.encode()).digest()[:8], signed=True)
        sql.read("SELECT pg_advisory_xact_lock(%s)", [key])
    return not holders.exists()
