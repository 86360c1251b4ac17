"""The service as production runs it: web, worker and sweeper, each a process of its own."""

import secrets
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from tests.support.server import MANAGE, WebProcess, clean_environment


def production_environment(database_url, redis_url, **more):
    settings = {
        "SPADES_ENV": "production",
        "SPADES_SECRET_KEY": secrets.token_hex(32),
        "SPADES_ALLOWED_HOSTS": "127.0.0.1",
        "SPADES_PROXY_COUNT": "0",
        "DATABASE_URL": database_url,
        "REDIS_URL": redis_url,
    }
    return clean_environment(**settings | more)


def manage(*arguments, env, **options):
    command = [*MANAGE, *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=300, **options)


class Part(WebProcess):
    """A web, worker or sweeper process. It has started once it answers, ready or not."""

    def probe(self, path="/readyz"):
        with suppress(httpx.TransportError):
            return self.nobody.http.get(path).status_code

    def ready(self):
        return self.probe("/healthz") == 200


def start_all(parts):
    with ThreadPoolExecutor(len(parts)) as pool:
        list(pool.map(lambda part: part.start(), parts))


class Cluster:
    """Two web processes, two workers and a sweeper, on a database that is migrated."""

    def __init__(self, folder, env):
        self.env = env
        self.webs = [Part("web", folder, env) for _ in range(2)]
        self.workers = [Part("worker", folder, env) for _ in range(2)]
        self.sweepers = [Part("sweeper", folder, env)]
        self.parts = [*self.webs, *self.workers, *self.sweepers]

    def ready(self):
        return all(part.probe() == 200 for part in self.parts)

    def __enter__(self):
        try:
            start_all(self.parts)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        for part in self.parts:
            part.stop()
