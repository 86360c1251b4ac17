"""A real PgBouncer."""

import os
import shutil
from contextlib import suppress

import psycopg
import pytest

from tests.support.ports import spare_port
from tests.support.server import Process

PGBOUNCER = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
needs_pgbouncer = pytest.mark.skipif(not PGBOUNCER, reason="needs pgbouncer")


class PgBouncer(Process):
    """In transaction mode, handing out its few connections in turn."""

    def __init__(self, folder, postgres):
        port = spare_port()
        self.url = f"postgres://postgres@127.0.0.1:{port}/postgres"
        config = folder / "pgbouncer.ini"
        config.write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={postgres.port} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\n"
            "default_pool_size = 8\nserver_round_robin = 1\n"
        )
        as_user = ["--user", "nobody"] if os.geteuid() == 0 else []
        super().__init__([PGBOUNCER, *as_user, config], folder / "pgbouncer.log")

    def ready(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
