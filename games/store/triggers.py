"""The database's own refusal to change or delete an event."""

from typing import Any

from django.db import connections

TABLE = "games_event"
_REASON = "The event log is append-only."

_POSTGRESQL_FUNCTION = f"""
    CREATE OR REPLACE FUNCTION {TABLE}_refuse() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN RAISE EXCEPTION '{_REASON}' USING ERRCODE = 'integrity_constraint_violation'; END $$
"""
#: When each trigger fires.
TRIGGERS = {
    "postgresql": {
        f"{TABLE}_no_update": f"UPDATE ON {TABLE} FOR EACH ROW",
        f"{TABLE}_no_delete": f"DELETE ON {TABLE} FOR EACH ROW",
        f"{TABLE}_no_truncate": f"TRUNCATE ON {TABLE}",
    },
    "sqlite": {
        f"{TABLE}_no_update": f"UPDATE ON {TABLE}",
        f"{TABLE}_no_delete": f"DELETE ON {TABLE}",
        # INSERT OR REPLACE removes the row in its way without firing a delete trigger.
        f"{TABLE}_no_replace": f"""INSERT ON {TABLE} WHEN
            EXISTS (SELECT 1 FROM {TABLE} WHERE game_id = NEW.game_id AND seq = NEW.seq) OR
            EXISTS (SELECT 1 FROM {TABLE} WHERE game_id = NEW.game_id AND turn = NEW.turn)""",
    },
}
_CREATE = {
    "postgresql": f"CREATE OR REPLACE TRIGGER {{name}} BEFORE {{when}} "
    f"EXECUTE FUNCTION {TABLE}_refuse()",
    "sqlite": f"CREATE TRIGGER IF NOT EXISTS {{name}} BEFORE {{when}} "
    f"BEGIN SELECT RAISE(ABORT, '{_REASON}'); END",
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
    return [name for name in TRIGGERS[db.vendor] if name not in present]


def install(using: str = "default", **signal: Any) -> None:
    db = connections[using]
    if TABLE not in db.introspection.table_names():
        return
    with db.cursor() as cursor:
        for name in missing(using):
            if db.vendor == "postgresql":
                cursor.execute(_POSTGRESQL_FUNCTION)
            cursor.execute(_CREATE[db.vendor].format(name=name, when=TRIGGERS[db.vendor][name]))
