"""What a command needs of the database before it runs."""

import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path

from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

#: Every version of the service has this table.
GAMES_TABLE = "games_game"
_SETTINGS = "SPADES_DATA_DIR and DATABASE_URL"


def require_sqlite_file(path: Path) -> None:
    """Looked at without Django, which would create the file as it connects."""
    if not path.is_file():
        raise CommandError(f"There is no database at {path}. Check {_SETTINGS}.")
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", uri=True)) as file:
            found = file.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [GAMES_TABLE])
            if not found.fetchall():
                raise _empty(path)
    except sqlite3.Error as error:
        raise CommandError(f"The database {path} cannot be read: {error}.") from None


def require_tables() -> None:
    if GAMES_TABLE not in connection.introspection.table_names():
        raise _empty(connection.settings_dict["NAME"])


@cache
def known_migrations() -> frozenset[tuple[str, str]]:
    """Read once, since an upgrade may replace the files under a running process."""
    return frozenset(MigrationLoader(None).disk_migrations)


def require_this_schema() -> None:
    refuse_newer_schema()
    if known_migrations() - _applied_migrations():
        name = connection.settings_dict["NAME"]
        raise CommandError(
            f"The database {name} is not migrated: `spades-api migrate`, with no server running."
        )


def refuse_newer_schema() -> None:
    known = known_migrations()
    apps = {app for app, _ in known}
    if newer := sorted(each for each in _applied_migrations() - known if each[0] in apps):
        raise CommandError(
            f"The database {connection.settings_dict['NAME']} was migrated by a newer version "
            f"({'.'.join(newer[0])}). Install that version, or restore a backup from before it."
        )


def set_up_if_new() -> None:
    if not connection.introspection.table_names():
        call_command("migrate", verbosity=0, interactive=False)


def _applied_migrations() -> set[tuple[str, str]]:
    return set(MigrationRecorder(connection).applied_migrations())


def one_line(error: Exception) -> str:
    """Its message, without the statement that PostgreSQL quotes."""
    return " ".join(str(error).partition("\nLINE ")[0].split())


def _empty(name: object) -> CommandError:
    return CommandError(
        f"The database {name} is empty. Check {_SETTINGS}, or set it up with `spades-api migrate`."
    )
