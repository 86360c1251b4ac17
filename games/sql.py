"""Plain SQL for the few statements that every move runs, the same on PostgreSQL and SQLite.

Building a query with the ORM costs more CPU than running it does.
"""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.db import connections


def run(statement: str, values: Iterable[Any]) -> list[tuple[Any, ...]]:
    db = connections["default"]
    moment = db.ops.adapt_datetimefield_value
    adapted = [
        v.hex if type(v) is UUID else moment(v) if type(v) is datetime else v for v in values
    ]
    with db.cursor() as cursor:
        cursor.execute(statement, adapted)
        return cursor.fetchall() if statement.startswith("SELECT") else []


def repeated(part: str, count: int, between: str = ", ") -> str:
    return between.join([part] * count)


def read_uuid(value: UUID | str | None) -> UUID | None:
    return UUID(value) if isinstance(value, str) else value


def read_time(value: datetime) -> datetime:
    return value if value.tzinfo else value.replace(tzinfo=UTC)
