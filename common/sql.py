"""Plain SQL for the few statements that every move runs.

Building a query with the ORM costs more CPU than running it does.
"""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

import orjson
from django.db import connection, connections
from django.db.backends.utils import CursorWrapper

_AMONG = {
    # As a subquery, or PostgreSQL would plan the statement afresh for each list.
    "postgresql": "= ANY(ARRAY(SELECT json_array_elements_text(%s)::{type}))",
    "sqlite": "IN (SELECT value FROM json_each(%s))",
}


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


def among(type: str) -> str:
    """A test against one `listed` value, so that the statement is the same for any length."""
    return _AMONG[connection.vendor].format(type=type)


def listed(values: Iterable[Any]) -> str:
    return orjson.dumps(_adapted(values)).decode()


def assignments(columns: Iterable[str]) -> str:
    return ", ".join(f"{name} = %s" for name in columns)


def for_sqlite(value: Any) -> Any:
    """A time in UTC or a JSON object as Django stores it there. Anything else is left alone."""
    if type(value) is datetime:
        return str(value.replace(tzinfo=None))
    return orjson.dumps(value).decode() if type(value) is dict else value


def read_uuid(value: UUID | str) -> UUID:
    return UUID(value) if isinstance(value, str) else value


def read_time(value: datetime) -> datetime:
    return value if value.tzinfo else value.replace(tzinfo=UTC)


def _cursor() -> CursorWrapper:
    db: Any = connections["default"]
    cursor: CursorWrapper = db.preparing_cursor() if db.vendor == "postgresql" else db.cursor()
    return cursor


def _adapted(values: Iterable[Any]) -> list[Any]:
    # Bare hex is how SQLite holds a UUID, and PostgreSQL reads it too.
    return [value.hex if type(value) is UUID else value for value in values]
