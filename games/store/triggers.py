"""The database's own refusal to change a log, or to lose an event that is not in a pack."""

from typing import Any, NamedTuple

from django.db import connections
from django.db.backends.utils import CursorWrapper

EVENTS, PACKS = "games_event", "games_pack"
_REASON = "The event log is append-only."


class Trigger(NamedTuple):
    table: str
    before: str
    refuses_if: str = "true"


def _packed(row: str) -> str:
    return f"EXISTS (SELECT 1 FROM {{schema}}{PACKS} WHERE game_id = {row}.game_id)"


def _taken(column: str) -> str:
    same = f"game_id = NEW.game_id AND {column} = NEW.{column}"
    return f"EXISTS (SELECT 1 FROM {EVENTS} WHERE {same})"


_ON_BOTH = {
    f"{EVENTS}_no_update": Trigger(EVENTS, "UPDATE"),
    f"{EVENTS}_no_delete": Trigger(EVENTS, "DELETE", f"NOT {_packed('OLD')}"),
    # Or new rows could pass for the log that was packed.
    f"{EVENTS}_not_after_pack": Trigger(EVENTS, "INSERT", _packed("NEW")),
    f"{PACKS}_no_update": Trigger(PACKS, "UPDATE"),
    f"{PACKS}_no_delete": Trigger(PACKS, "DELETE"),
}
_OWNS = "pg_has_role((SELECT relowner FROM pg_catalog.pg_class WHERE oid = {table}), 'USAGE')"
TRIGGERS = {
    "postgresql": {
        **_ON_BOTH,
        f"{EVENTS}_no_truncate": Trigger(EVENTS, "TRUNCATE"),
        f"{PACKS}_no_truncate": Trigger(PACKS, "TRUNCATE"),
        # A grant on all tables must not let the runtime role pack.
        f"{PACKS}_owner_only": Trigger(PACKS, "INSERT", f"NOT {_OWNS.format(table='TG_RELID')}"),
    },
    # INSERT OR REPLACE removes the row in its way without firing a delete trigger.
    "sqlite": {
        **_ON_BOTH,
        f"{EVENTS}_no_replace": Trigger(EVENTS, "INSERT", f"{_taken('seq')} OR {_taken('turn')}"),
        f"{PACKS}_no_replace": Trigger(PACKS, "INSERT", _packed("NEW")),
    },
}
_CREATE = {
    "postgresql": f"""
        CREATE OR REPLACE FUNCTION {{name}}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF {{refuses_if}} THEN
                RAISE EXCEPTION '{_REASON}' USING ERRCODE = 'integrity_constraint_violation';
            END IF;
            IF TG_OP = 'DELETE' THEN RETURN OLD; END IF;
            RETURN NEW;
        END $$;
        CREATE OR REPLACE TRIGGER {{name}} BEFORE {{before}} ON {{table}} FOR EACH {{each}}
        EXECUTE FUNCTION {{name}}()""",
    "sqlite": f"""CREATE TRIGGER IF NOT EXISTS {{name}} BEFORE {{before}} ON {{table}}
        WHEN {{refuses_if}} BEGIN SELECT RAISE(ABORT, '{_REASON}'); END""",
}
_LIST = {
    "postgresql": f"""SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A')
        AND tgrelid IN (to_regclass('{EVENTS}'), to_regclass('{PACKS}'))""",
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
}
_SCHEMA = f"SELECT relnamespace::regnamespace::text FROM pg_class WHERE oid = '{PACKS}'::regclass"
_OTHER_WRITERS = f"""SELECT DISTINCT
    CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END
    FROM pg_class, aclexplode(relacl)
    WHERE oid = '{PACKS}'::regclass AND grantee != relowner AND privilege_type != 'SELECT'"""


def missing(using: str = "default") -> list[str]:
    """The names of the triggers that are absent or switched off."""
    db = connections[using]
    with db.cursor() as cursor:
        cursor.execute(_LIST[db.vendor])
        present = {name for (name,) in cursor.fetchall()}
    return [name for name in TRIGGERS[db.vendor] if name not in present]


def may_pack(using: str = "default") -> bool:
    """On SQLite, whoever can write the file owns it."""
    db = connections[using]
    if db.vendor == "sqlite":
        return True
    with db.cursor() as cursor:
        cursor.execute("SELECT " + _OWNS.format(table=f"'{PACKS}'::regclass"))
        return bool(cursor.fetchone()[0])


def install(using: str = "default", **signal: Any) -> None:
    db = connections[using]
    if not {EVENTS, PACKS} <= set(db.introspection.table_names()):
        return
    with db.cursor() as cursor:
        schema = ""
        if db.vendor == "postgresql":
            # Named in full, so that no temporary table can stand in for the packs.
            cursor.execute(_SCHEMA)
            schema = f"{cursor.fetchone()[0]}."
            if may_pack(using):
                _leave_others_reading(cursor)
        for name in missing(using):
            table, before, refuses_if = TRIGGERS[db.vendor][name]
            cursor.execute(
                _CREATE[db.vendor].format(
                    name=name,
                    table=table,
                    before=before,
                    each="STATEMENT" if before == "TRUNCATE" else "ROW",
                    refuses_if=refuses_if.format(schema=schema),
                )
            )


def _leave_others_reading(cursor: CursorWrapper) -> None:
    """The runtime role's default rights let it write to any new table."""
    cursor.execute(_OTHER_WRITERS)
    for (role,) in cursor.fetchall():
        rights = "INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER"
        cursor.execute(f"REVOKE {rights} ON {PACKS} FROM {role} CASCADE")
