"""The service's three parts: web, worker and sweeper. `serve` runs them all in one process."""

import errno
import os
import socket
import tempfile
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import CommandError
from platformdirs import user_cache_path

from games.live.hub import hub
from games.services import thinking
from spades_api.celery import app

WORKER_THREADS = 4


class WebServer(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        hub.close()  # or open streams would hold up the exit
        await super().shutdown(sockets)


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
    parser.add_argument("--port", type=_port, default=8000, help="default: 8000")


def listen(host: str, port: int) -> socket.socket:
    """Take the port before anything else is started, so that a clash is the only thing said."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(f"Port {port} is already in use. Choose another.") from None
        raise CommandError(f"Cannot listen on {host} port {port}: {error.strerror}.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run_web(listener: socket.socket) -> None:
    config = uvicorn.Config(
        "spades_api.asgi:application",
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,  # it would print stream tickets
        proxy_headers=False,  # see SPADES_PROXY_COUNT
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=2,
    )
    WebServer(config).run([listener])


def worker(threads: int = WORKER_THREADS, *, embedded: bool = False) -> Callable[[], Any]:
    """A Celery worker, ready to start. The expert releases the GIL, so threads share one copy."""
    kind: Any = app.WorkController if embedded else app.Worker
    start: Callable[[], Any] = kind(
        hostname=f"spades-{os.getpid()}@{socket.gethostname()}",
        pool_cls="threads",
        concurrency=threads,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start
    return start


def warm_up_the_expert() -> None:
    """The package's own folder may be read-only, so the compiled kernel is cached elsewhere."""
    try:
        folder = str(user_cache_path("spades-api", appauthor=False, ensure_exists=True))
    except OSError:
        folder = tempfile.mkdtemp(prefix="spades-api-")
    os.environ.setdefault("NUMBA_CACHE_DIR", folder)
    thinking.warm_up()


def require_redis(part: str) -> None:
    if not settings.REDIS_URL:
        raise CommandError(f"REDIS_URL must be set to run the {part} apart. Or use `serve`.")


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) <= 65535):
        raise ArgumentTypeError(f"a port is a number from 0 to 65535, not {text!r}")
    return int(text)
