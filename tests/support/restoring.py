"""Taking a real server back to a backup, on either database."""

import re
import signal
import sqlite3
import subprocess
import threading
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


def plays_through_a_restore(server, command, **options):
    """Run a client that prints its events, and lose half a hand under it. Gives what it printed."""
    printed = []

    @contextmanager
    def paused_at(seq):
        for line in child.stdout:
            printed.append(line)
            if line.startswith(f"{seq} "):
                break
        child.send_signal(signal.SIGSTOP)  # or it might finish its game meanwhile
        yield
        child.send_signal(signal.SIGCONT)

    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as child:
        hung = threading.Timer(180, child.kill)
        hung.start()
        try:
            with paused_at(10):
                backup = Backup(server)
            with paused_at(55):
                backup.restore()
            output = "".join([*printed, *child.stdout])
            assert child.wait() == 0, output
        finally:
            hung.cancel()
            child.kill()

    before, _, after = output.rpartition("The game went back")
    assert before, output
    for part in (before.partition("The game went back")[0], after):
        numbers = [int(seq) for seq in re.findall(r"^(\d+) \w", part, re.M)]
        assert numbers == list(range(1, len(numbers) + 1))
    assert re.search(r"game_finished\n.*finished - winner: \w+\n", after, re.S)
    return output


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
