"""The service's three parts: web, worker and sweeper. `serve` runs them all in one process."""

import errno
import gc
import logging
import os
import signal
import socket
import tempfile
import threading
import time
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from functools import partial
from typing import NoReturn

import uvicorn
from django.conf import settings
from django.core.management import CommandError
from platformdirs import user_cache_path

from common import db, open_files
from common.environment import bad
from common.jobs import runner
from common.jobs.leader import Leader
from games.live.hub import hub
from games.play import thinking
from spades_api.configuration import logs
from spades_api.http import health, probe_server, reporting, server
from spades_api.processes import preflight, watch

logger = logging.getLogger(__name__)

#: How long a process that is told to stop goes on with the work in hand.
GRACE_SECONDS = 2
UNREAD_SECONDS = 30

_stopping = threading.Event()


class WebServer(uvicorn.Server):
    async def on_tick(self, counter: int) -> bool:
        reporting.start()
        # Out of files, it would drop every new connection without a word. Ten ticks are a second.
        if counter % 10 == 0 and open_files.used_up():
            logger.warning("%s", health.OUT_OF_FILES)
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        reporting.stop()
        hub.close()  # or open streams would hold up the exit
        await super().shutdown(sockets)


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
    parser.add_argument("--port", type=_port, default=8000, help="default: 8000")


def add_probe_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
    parser.add_argument("--port", type=_port, help="serve /healthz, /readyz and /metrics here")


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
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # Or closing the stream of a client who has stopped reading would wait for ever.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, UNREAD_SECONDS * 1000)
    return listener


def run_web(listener: socket.socket) -> None:
    config = server.config(
        "spades_api.asgi:application",
        timeout_keep_alive=75,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    spare_the_collector()
    WebServer(config).run([listener])


def run_apart(
    part: Callable[[], object], ask_to_stop: Callable[[], object], probes: socket.socket | None
) -> NoReturn:
    """Run a worker or a sweeper until a signal, and then give it a moment to finish."""
    spare_the_collector()
    watch.start()
    thread = in_background(part)
    if probes:
        in_background(partial(probe_server.serve, probes))

    def wind_down() -> None:
        _stopping.set()
        ask_to_stop()
        thread.join(GRACE_SECONDS)

    exit_on_signal(wind_down)
    while True:
        time.sleep(1)


def in_background(part: Callable[[], object]) -> threading.Thread:
    """If the part ever ends, so does the process: better restarted than half alive."""

    def run() -> None:
        try:
            part()
        except BaseException:
            logger.exception("A part of the service failed")
        if not _stopping.is_set():
            logger.critical("A part of the service has ended, so the process stops")
            os._exit(1)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread


def exit_on_signal(first: Callable[[], object] = lambda: None) -> None:
    """uvicorn borrows these signals while it runs, and raises them again once it has stopped."""

    def stop(number: int, frame: object) -> None:
        first()
        # Whatever was acknowledged is committed, and a sweeper picks up the rest, so there is no
        # reason to wait for other threads, such as one that is compiling the expert.
        os._exit(0)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)


def start_jobs(stop: threading.Event) -> None:
    """Beside a sweeper, on threads of their own, so that no bot waits for them."""
    in_background(partial(runner.run, runner.JOBS, stop, Leader("jobs")))
    in_background(partial(runner.run, runner.CHORES, stop, Leader("chores")))


def prepare_apart(part: str) -> None:
    """What a web, worker or sweeper process does before it starts."""
    if not settings.REDIS_URL:
        raise CommandError(f"REDIS_URL must be set to run the {part} apart. Or use `serve`.")
    if settings.MAIL_IS_ON and not settings.PUBLIC_URL:
        raise bad(
            "SPADES_PUBLIC_URL", f"must be set beside SPADES_EMAIL_URL to run the {part} apart."
        )
    exit_on_signal()
    preflight.check_database()
    preflight.check_redis()
    db.waits_are_limited.set()
    logs.catch_everything()
    logger.info("The %s is starting", part)


def choose_kernel_cache() -> None:
    """The package's own folder may be read-only, so the compiled kernel is cached elsewhere."""
    try:
        folder = str(user_cache_path("spades-api", appauthor=False, ensure_exists=True))
    except OSError:
        folder = tempfile.mkdtemp(prefix="spades-api-")
    os.environ.setdefault("NUMBA_CACHE_DIR", folder)


def warm_up_the_expert() -> None:
    choose_kernel_cache()
    thinking.warm_up()


def spare_the_collector() -> None:
    """Never scan what start-up loaded, and collect less often than one request would cause."""
    gc.freeze()
    gc.set_threshold(10_000, 3, 30)


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) <= 65535):
        raise ArgumentTypeError(f"a port is a number from 0 to 65535, not {text!r}")
    return int(text)
