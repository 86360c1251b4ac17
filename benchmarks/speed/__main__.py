"""Start PostgreSQL and Redis on loopback, and run the measures that are named, or all of them."""

import argparse
import asyncio
import os
import resource
import tempfile
from importlib import import_module
from pathlib import Path

import django
from django.core.management import call_command

from benchmarks.speed.stack import Stack
from tests.support.postgres import PostgresServer
from tests.support.server import RedisServer

MEASURES = {
    "move": "one_move.against_the_floor",
    "tables": "busy_tables.flat_out",
    "late": "one_move.late_in_a_game",
    "history": "long_history.as_history_grows",
    "live": "busy_tables.live_tables",
    "streams": "quiet_server.idle_streams",
    "clock": "quiet_server.punctual_clock",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
    names = parser.parse_args().names or list(MEASURES)
    if unknown := set(names) - set(MEASURES):
        parser.error(f"no measure is called {', '.join(unknown)}")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    with tempfile.TemporaryDirectory(prefix="spades-bench-") as scratch:
        folder = Path(scratch)
        with PostgresServer(folder) as postgres, RedisServer(folder) as broker:
            stack = Stack(folder, postgres, broker)
            # Tables are set up from inside the event loop, while nothing is being measured.
            os.environ.update(stack.settings, DJANGO_ALLOW_ASYNC_UNSAFE="1")
            django.setup()
            call_command("migrate", verbosity=0)
            for name in names:
                _run(name, stack)


def _run(name: str, stack: Stack) -> None:
    module, function = MEASURES[name].split(".")
    print(name, flush=True)
    asyncio.run(getattr(import_module(f"benchmarks.speed.{module}"), function)(stack))
    import_module("benchmarks.speed.seeding").clear_tables()


if __name__ == "__main__":
    main()
