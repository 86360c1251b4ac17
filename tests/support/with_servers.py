"""Run a command with DATABASE_URL and REDIS_URL set to servers that are started for it."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.postgres import PostgresServer
from tests.support.server import RedisServer

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        # Tests that crash a PostgreSQL start their own, so this one need not wait for the disk.
        PostgresServer(Path(folder), max_connections=300, fsync="off") as postgres,
        RedisServer(Path(folder)) as redis,
    ):
        env = os.environ | {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        sys.exit(subprocess.call(sys.argv[1:], env=env))
