"""The database's own refusal to change or delete an event."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connections

TABLE = "games_event"
_TRIGGERS = {f"{TABLE}_no_{verb.lower()}": verb for verb in ("UPDATE", "DELETE")}
_REASON = "The event log is append-only."

_POSTGRESQL_FUNCTION = f"""
    CREATE OR REPLACE FUNCTION {TABLE}_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN RAISE EXCEPTION '{_REASON}' USING ERRCODE = 'integrity_constraint_violation'; END $$
"""
_CREATE = {
    "postgresql": f"CREATE OR REPLACE TRIGGER {{name}} BEFORE {{verb}} ON {TABLE} "
    f"FOR EACH ROW EXECUTE FUNCTION {TABLE}_refuse()",
    "sqlite": f"CREATE TRIGGER IF NOT EXISTS {{name}} BEFORE {{verb}} ON {TABLE} "
    f"BEGIN SELECT RAISE(ABORT, '{_REASON}'); END",
}
_DROP = {
    "postgresql": f"DROP TRIGGER IF EXISTS {{name}} ON {TABLE}",
    "sqlite": "DROP TRIGGER IF EXISTS {name}",
}
_LIST = {
    "postgresql": f"SELECT tgname FROM pg_trigger WHERE tgrelid = '{TABLE}'::regclass "
    "AND tgenabled IN ('O', 'A')",
    "sqlite": f"SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = '{TABLE}'",
}


def missing(using: str = "default") -> list[str]:
    """The names of the triggers that are absent or switched off."""
    db = connections[using]
    with db.cursor() as cursor:
        cursor.execute(_LIST[db.vendor])
        present = {name for (name,) in cursor.fetchall()}
    return [name for name in _TRIGGERS if name not in present]


def install(using: str = "default", **signal: Any) -> None:
    db = connections[using]
    if TABLE not in db.introspection.table_names():
        return
    with db.cursor() as cursor:
        for name in missing(using):
            if db.vendor == "postgresql":
                cursor.execute(_POSTGRESQL_FUNCTION)
            cursor.execute(_CREATE[db.vendor].format(name=name, verb=_TRIGGERS[name]))


@contextmanager
def lifted(using: str = "default") -> Iterator[None]:
    """For emptying a test database. The service itself never calls this."""
    db = connections[using]
    with db.cursor() as cursor:
        for name in _TRIGGERS:
            cursor.execute(_DROP[db.vendor].format(name=name))
    try:
        yield
    finally:
        install(using)
