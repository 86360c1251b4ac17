"""Real processes for tests, on spare loopback ports."""

import atexit
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit
from uuid import uuid4

import httpx
import psycopg
import redis

from tests.support.client import Caller
from tests.support.play import eventually
from tests.support.ports import spare_port

ROOT = Path(__file__).parents[2]
MANAGE = [sys.executable, str(ROOT / "manage.py")]


def clean_environment(**settings):
    """This process's environment without the service's settings, and then with `settings`."""
    ours = ("SPADES_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "CELERY_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return kept | {name: str(value) for name, value in settings.items()}


class Process:
    """A child that can be stopped and started again. Its output goes to the file `log`."""

    def __init__(self, command, log, env=None):
        self.command = [str(word) for word in command]
        self.log = Path(log)
        self.env = env
        self.child = None

    def start(self):
        with self.log.open("a") as log:
            self.child = subprocess.Popen(
                self.command, env=self.env, stdout=log, stderr=log, cwd=self.log.parent
            )
        eventually(self._started, 90)
        return self

    def ready(self):
        return True

    def stop(self, how=signal.SIGKILL):
        if self.child and self.child.poll() is None:
            self.child.send_signal(how)
        return self.child and self.child.wait(30)

    def output(self):
        return self.log.read_text()

    def _started(self):
        assert self.child.poll() is None, f"{self.command} stopped:\n{self.output()}"
        return self.ready()

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *error):
        self.stop()


class RedisServer(Process):
    def __init__(self, folder):
        port = spare_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
        super().__init__(command, folder / "redis.log")

    def ready(self):
        with suppress(redis.RedisError), redis.Redis.from_url(self.url) as client:
            return client.ping()


class WebProcess(Process):
    """`spades-api serve` or `spades-api web`."""

    def __init__(self, name, folder, env, program=MANAGE):
        self.port = spare_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.nobody = Caller.over_http(self.url)
        command = [*program, name, "--port", self.port]
        super().__init__(command, folder / f"{name}-{self.port}.log", env)

    def ready(self):
        with suppress(httpx.TransportError):
            return self.nobody.http.get("/readyz").status_code == 200


@contextmanager
def scratch_database(server_url, template="template1"):
    """The URL of a new database on that PostgreSQL server, which is empty by default."""
    name = f"test_spades_{uuid4().hex[:12]}"
    with psycopg.connect(server_url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@cache
def _migrated(server_url):
    """A database to copy, by its name or its file: migrating takes most of a server's start."""
    kept = ExitStack()
    atexit.register(kept.close)
    folder = Path(kept.enter_context(TemporaryDirectory()))
    url = server_url and kept.enter_context(scratch_database(server_url))
    env = clean_environment(SPADES_DATA_DIR=folder, DATABASE_URL=url)
    subprocess.run([*MANAGE, "migrate", "--verbosity=0"], env=env, check=True)
    return urlsplit(url).path[1:] if url else folder / "spades.sqlite3"


class Server(WebProcess):
    """`spades-api serve` on its own data: PostgreSQL and Redis if the test run uses them.

    With `first_start` it has to make its tables itself.
    """

    def __init__(self, folder, program=MANAGE, first_start=False, **settings):
        self.folder, self._first_start = folder, first_start
        self._stores = ExitStack()
        defaults = {"SPADES_DATA_DIR": folder / "data", "SPADES_RATE_LIMITS": "off"}
        super().__init__("serve", folder, clean_environment(**defaults | settings), program)

    def run(self, *arguments, **more):
        """Another of the service's commands, on the same data."""
        env = self.env | more
        return subprocess.run([*MANAGE, *arguments], env=env, capture_output=True, text=True)

    def __enter__(self):
        if url := os.environ.get("DATABASE_URL"):
            template = "template1" if self._first_start else _migrated(url)
            self.env["DATABASE_URL"] = self._stores.enter_context(scratch_database(url, template))
        elif not (self._first_start or (data := Path(self.env["SPADES_DATA_DIR"])).exists()):
            data.mkdir(parents=True)
            shutil.copy(_migrated(""), data)
        if os.environ.get("REDIS_URL"):
            self.env["REDIS_URL"] = self._stores.enter_context(RedisServer(self.folder)).url
        return super().__enter__()

    def __exit__(self, *error):
        with self._stores:
            self.stop()
