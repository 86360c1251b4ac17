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
    # One lookup in the index for each value: OFFSET keeps PostgreSQL from making a join of it.
    # For a join or for ANY, it reads tables of up to thousands of rows in full.
    "postgresql": """SELECT found.* FROM
        (SELECT DISTINCT value::{type} FROM json_array_elements_text(%s)) AS wanted,
        LATERAL ({select} = wanted.value OFFSET 0) AS found""",
    "sqlite": "{select} IN (SELECT value FROM json_each(%s))",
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


def among(select: str, type: str) -> str:
    """`select` ends with a key, which is to be in one `listed` value of any length."""
    return _AMONG[connection.vendor].format(select=select, type=type)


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
