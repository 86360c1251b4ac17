"""Plain SQL for the few statements that every move runs.

Building a query with the ORM costs more CPU than running it does.
"""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.backends.utils import CursorWrapper


def read(statement: str, values: Iterable[Any]) -> list[tuple[Any, ...]]:
    with _cursor() as cursor:
        cursor.execute(statement, _adapted(values))
        return list(cursor.fetchall())


def write(statement: str, values: Iterable[Any]) -> int:
    """The number of rows written."""
    with _cursor() as cursor:
        cursor.execute(statement, _adapted(values))
        return int(cursor.rowcount)


def write_each(statement: str, rows: Iterable[Iterable[Any]]) -> None:
    with _cursor() as cursor:
        cursor.executemany(statement, [_adapted(values) for values in rows])


def assignments(columns: Iterable[str]) -> str:
    return ", ".join(f"{name} = %s" for name in columns)


def repeated(part: str, count: int, between: str = ", ") -> str:
    return between.join([part] * count)


def read_uuid(value: UUID | str) -> UUID:
    return UUID(value) if isinstance(value, str) else value


def read_time(value: datetime) -> datetime:
    return value if value.tzinfo else value.replace(tzinfo=UTC)


def _cursor() -> CursorWrapper:
    cursor = connection.cursor()
    if connection.vendor == "postgresql":
        import psycopg  # slow to import, and SQLite does without

        # Django's own cursor pastes the values in, so PostgreSQL would plan every move afresh.
        cursor.cursor = psycopg.Cursor(connection.connection)
    return cursor


def _adapted(values: Iterable[Any]) -> list[Any]:
    # Bare hex is how SQLite holds a UUID, and PostgreSQL reads it too.
    return [value.hex if type(value) is UUID else value for value in values]
