"""Taking a real server back to a backup, on either database."""

import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg

from tests.support.postgres import postgres_programs


class Backup:
    """The data of a `Server`, as it is now."""

    def __init__(self, server):
        self._server, self._url = server, server.env.get("DATABASE_URL")
        self._file = server.folder / f"backup-{uuid4().hex}"
        self._live = Path(server.env["SPADES_DATA_DIR"]) / "spades.sqlite3"
        if self._url:
            dump(self._url, self._file)
        else:
            _copy(self._live, self._file)

    def restore(self):
        """Under the running server, whose streams stay open as they do in a failover."""
        if self._url:
            with restoring(self._url, self._file):
                pass
        else:
            _copy(self._file, self._live)

    def restore_and_restart(self):
        self._server.stop()
        self.restore()
        self._server.start()


def dump(url, file):
    _run("pg_dump", "--format=custom", f"--file={file}", url)


@contextmanager
def restoring(url, file):
    """Restore into a new database, which takes the name of the old. Inside, there is neither."""
    name, new = urlsplit(url).path[1:], f"restored_{uuid4().hex[:12]}"
    with psycopg.connect(url, dbname="template1", autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {new} TEMPLATE template0")
        new_url = urlsplit(url)._replace(path=f"/{new}").geturl()
        _run("pg_restore", "--no-owner", "--single-transaction", f"--dbname={new_url}", file)
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
        yield
        admin.execute(f"ALTER DATABASE {new} RENAME TO {name}")


def _run(program, *arguments):
    command = [postgres_programs() / program, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def _copy(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)
