"""A checkout of the service as a black box: its commands and its server, on one database."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import psycopg

from tests.support.server import ROOT, WebProcess, clean_environment


class Service:
    """Keeps its data in `folder`, or at `database_url`. Its clock starts at `moment`."""

    def __init__(self, folder, *, secret_key, moment, database_url=None, checkout=ROOT, **settings):
        self.folder = folder
        self.database_url = database_url
        self.sqlite_file = folder / "spades.sqlite3"
        self.program = [sys.executable, str(checkout / "manage.py")]
        self.env = clean_environment(
            PYTHONPATH=Path(__file__).parent / "clock",
            DJANGO_SETTINGS_MODULE="shifted_settings",
            SPADES_DATA_DIR=folder,
            SPADES_SECRET_KEY=secret_key,
            SPADES_RATE_LIMITS="off",
            SPADES_INVITE_SECONDS=86_400,
            **({"DATABASE_URL": database_url} if database_url else {}),
            **settings,
        )
        self.set_clock(moment)

    def set_clock(self, moment):
        """For the processes that start from now on."""
        self._shift = moment - datetime.now(UTC)
        self.env["COMPAT_CLOCK_SHIFT"] = str(self._shift.total_seconds())

    def now(self):
        return datetime.now(UTC) + self._shift

    def execute(self, script):
        """Run SQL on the database, behind the service's back."""
        if self.database_url:
            with psycopg.connect(self.database_url, client_encoding="UTF8") as database:
                database.execute(script)
        else:
            with closing(sqlite3.connect(self.sqlite_file)) as database:
                database.executescript(script)

    def count(self, rows):
        url = self.database_url
        with closing(
            psycopg.connect(url) if url else sqlite3.connect(self.sqlite_file)
        ) as database:
            return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]

    def serve(self):
        return WebProcess("serve", self.folder, dict(self.env), self.program)

    def run(self, *arguments, **more):
        """A command's output. It has to succeed."""
        command = [*self.program, *map(str, arguments)]
        ran = subprocess.run(
            command, env=self.env | more, cwd=self.folder, capture_output=True, text=True
        )
        if ran.returncode:
            raise CommandFailed(
                f"{arguments[0]} exited {ran.returncode}:\n{ran.stdout}{ran.stderr}"
            )
        return ran.stdout


class CommandFailed(AssertionError):
    pass
