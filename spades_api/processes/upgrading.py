"""No schema changes under a running server, whichever version that server is."""

import sqlite3
import time
from contextlib import closing
from typing import Any

from django.apps import AppConfig
from django.core.management import CommandError
from django.db import connection

from spades_api.processes import databases

#: A running server shows some sign of life within this time.
QUIET_SECONDS = 3
#: One that has just been killed may leave a last sign or two behind it.
SIGNS = 3

_OTHERS = """SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND usename IS NOT NULL AND pid <> pg_backend_pid()"""
# Every version's sweeper polls the games. The others write a row each second, if they know it.
_READS = "SELECT seq_scan, idx_scan FROM pg_stat_user_tables WHERE relname = 'games_game'"
_WRITTEN = ("games_uptime", "common_clock")


def check_migration(sender: AppConfig, plan: list[Any], **signal: Any) -> None:
    """For `pre_migrate`, which is sent once for each app before anything is changed."""
    if sender.label != "games":
        return
    databases.refuse_newer_schema()
    tables = connection.introspection.table_names()
    if not plan or databases.GAMES_TABLE not in tables:
        return
    if _file_is_open() if connection.vendor == "sqlite" else _shows_life(tables):
        raise CommandError(
            f"The database {connection.settings_dict['NAME']} needs migrating, but another process "
            "is using it. Stop every `serve`, `web`, `worker` and `sweeper`, and try again."
        )


def _file_is_open() -> bool:
    """In WAL mode each connection keeps a shared lock, which ends with its process."""
    connection.close()
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=QUIET_SECONDS)) as file:
        try:
            file.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                return True
            raise CommandError(f"The database cannot be migrated: {error}.") from None
    return False


def _shows_life(tables: list[str]) -> bool:
    """Other sessions may be only a pooler's. No times are compared, since a clock may be wrong."""
    if not _rows(_OTHERS):
        return False
    signs = [_READS, *(f"SELECT seen_at FROM {name}" for name in _WRITTEN if name in tables)]
    for _ in range(SIGNS):
        before, give_up = [*map(_rows, signs)], time.monotonic() + QUIET_SECONDS
        while [*map(_rows, signs)] == before:
            if time.monotonic() > give_up:
                return False
            time.sleep(0.1)
    return True


def _rows(statement: str) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return list(cursor.fetchall())
