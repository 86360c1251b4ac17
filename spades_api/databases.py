"""What a one-off command needs of the database before it runs."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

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


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def not_migrated() -> CommandError:
    name = connection.settings_dict["NAME"]
    return CommandError(
        f"The database {name} (DATABASE_URL) is not migrated: `spades-api migrate`."
    )


def bring_up_to_date() -> None:
    """A PostgreSQL in use is left to its operator: older processes may still be running on it."""
    if is_migrated():
        return
    if connection.vendor != "sqlite" and connection.introspection.table_names():
        raise not_migrated()
    call_command("migrate", verbosity=0, interactive=False)


def one_line(error: Exception) -> str:
    """Its message, without the statement that PostgreSQL quotes."""
    return " ".join(str(error).partition("\nLINE ")[0].split())


def _empty(name: object) -> CommandError:
    return CommandError(
        f"The database {name} is empty. Check {_SETTINGS}, or set it up with `spades-api migrate`."
    )
