"""A PostgreSQL of one's own on a spare loopback port, to stop, crash or measure."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg

from tests.support.play import eventually
from tests.support.ports import spare_port
from tests.support.server import Process


def postgres_programs():
    """The folder of `initdb`, `postgres` and `pg_dump`, or None. Debian keeps it off PATH."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(installed, key=lambda initdb: float(initdb.parents[1].name), default=None)
    return newest and newest.parent


def _owner():
    """PostgreSQL refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class PostgresServer(Process):
    """A new cluster with default durability. `settings` are PostgreSQL's own, by name."""

    def __init__(self, folder, **settings):
        self.programs = postgres_programs()
        assert self.programs, "PostgreSQL's server is not installed: initdb was not found."
        self.port = spare_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.data = None
        ours = {"listen_addresses": "127.0.0.1", "port": self.port, "unix_socket_directories": ""}
        options = [f"--{name}={value}" for name, value in (ours | settings).items()]
        super().__init__([self.programs / "postgres", *options], Path(folder) / "postgres.log")

    def start(self):
        if self.data is None:
            self._create()
        with self.log.open("a") as log:
            self.child = subprocess.Popen(
                [*self.command, "-D", self.data], stdout=log, stderr=log, cwd=self.data, **_owner()
            )
        eventually(self._started, 90)
        return self

    def ready(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url, connect_timeout=2):
            return True

    def stop(self, how=signal.SIGINT):
        """SIGINT is a clean stop. SIGQUIT is a crash, which the next start recovers from."""
        return super().stop(how)

    @contextmanager
    def frozen(self):
        """Its sockets stay open, and it answers nothing."""
        parent = psutil.Process(self.child.pid)
        parent.suspend()
        children = parent.children()
        try:
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.suspend()
            yield
        finally:
            for process in [*children, parent]:
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    def _create(self):
        options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale"]
        self._fill_folder("initdb", *options)

    def _fill_folder(self, program, *options):
        # Not under `folder`, which the cluster's owner may be unable to enter.
        self.data = tempfile.mkdtemp(prefix="spades-postgres-")
        if owner := _owner():
            os.chown(self.data, owner["user"], owner["group"])
        command = [self.programs / program, *options, "--no-sync", "--pgdata", self.data]
        made = subprocess.run(command, capture_output=True, text=True, cwd=self.data, **owner)
        assert made.returncode == 0, made.stderr

    def __exit__(self, *error):
        try:
            self.stop(signal.SIGQUIT)
        finally:
            if self.data:
                shutil.rmtree(self.data, ignore_errors=True)


class Standby(PostgresServer):
    """A copy of `primary` that follows it by streaming replication."""

    def __init__(self, primary):
        super().__init__(primary.log.parent)
        self.primary, self.log = primary, primary.log.with_name("standby.log")

    def fall_behind(self):
        """Take all that has been committed so far, and then hear no more."""
        with psycopg.connect(self.primary.url) as primary:
            (so_far,) = primary.execute("SELECT pg_current_wal_lsn()").fetchone()
        with psycopg.connect(self.url, autocommit=True) as standby:

            def is_so(question, *values):
                return standby.execute(f"SELECT {question}", values).fetchone()[0]

            eventually(lambda: is_so("pg_last_wal_replay_lsn() >= %s", so_far))
            standby.execute("ALTER SYSTEM SET primary_conninfo = ''")
            standby.execute("SELECT pg_reload_conf()")
            eventually(lambda: is_so("count(*) = 0 FROM pg_stat_wal_receiver"))

    @contextmanager
    def taking_over(self):
        """The primary crashes for good. Afterwards this one, promoted, answers at its address."""
        self.primary.stop(signal.SIGQUIT)
        yield
        with psycopg.connect(self.url, autocommit=True) as standby:
            assert standby.execute("SELECT pg_promote()").fetchone() == (True,)
        self.stop()
        self.data, self.primary.data = self.primary.data, self.data
        self.primary.start()

    def _create(self):
        options = ["--write-recovery-conf", "--checkpoint=fast", "--dbname", self.primary.url]
        self._fill_folder("pg_basebackup", *options)
