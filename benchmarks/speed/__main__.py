"""Run the measures that are named, or all of them, on servers of their own on loopback."""

import argparse
import os
import resource
import signal
import tempfile
import time
from importlib import import_module
from pathlib import Path

import django
import uvloop

from benchmarks.speed.meter import note
from benchmarks.speed.options import Options, Skipped
from tests.support.ports import spare_port
from tests.support.server import clean_environment

MEASURES = {
    "tables": "flat_out.duo_tables",
    "four": "flat_out.tables_of_four",
    "release": "flat_out.against_the_release",
    "mechanisms": "mechanisms.without_each",
    "bystander": "bystander.a_further_web_process",
    "live": "live_tables.on_postgres",
    "masters": "live_tables.masters",
    "overload": "overload.far_too_many_tables",
    "memory": "overload.memory_over_time",
    "embedded": "live_tables.embedded",
    "streams": "quiet_server.idle_streams",
    "late": "late_in_a_game.late_in_a_game",
    "history": "long_history.as_history_grows",
    "matcher": "many_players.a_pass_of_the_matcher",
    "players": "many_players.as_players_grow",
    "tournament": "large_field.as_entrants_grow",
    "clock": "quiet_server.punctual_clock",
    "bursts": "bursts.beside_bursts",
    "rushes": "rushes.beside_rushes",
    "daily": "rushes.entering_the_daily",
    "league": "club_life.a_swiss_round",
    "presence": "club_life.presence",
    "storage": "storage.bytes_a_game",
    "bytes": "downloads.bytes_a_move",
    "admin": "first_page.the_admin",
    "feed": "feed.the_feed",
    "webhooks": "hanging_receiver.beside_a_hanging_receiver",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")
    parser.add_argument(
        "--profile",
        choices=("web", "worker", "sweeper"),
        help="sample that process with py-spy during `tables` or `four`, and leave out the peer",
    )
    asked = parser.parse_args()
    if unknown := set(asked.names) - set(MEASURES):
        parser.error(f"no measure is called {', '.join(unknown)}")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped

    with tempfile.TemporaryDirectory(prefix="spades-bench-") as scratch:
        _set_up_django(Path(scratch))
        for name in asked.names or MEASURES:
            _run(name, Options(Path(scratch), asked.quick, asked.profile))


def _set_up_django(folder: Path) -> None:
    """For the measures that fill a database directly. `seeding.using` gives it its real port."""
    environment = clean_environment(
        DJANGO_SETTINGS_MODULE="spades_api.settings",
        DJANGO_ALLOW_ASYNC_UNSAFE=1,
        DATABASE_URL=f"postgres://postgres@127.0.0.1:{spare_port()}/postgres",
        SPADES_DATA_DIR=folder,
        SPADES_RATE_LIMITS="off",
    )
    os.environ.clear()
    os.environ.update(environment)
    django.setup()


def _run(name: str, options: Options) -> None:
    module, function = MEASURES[name].split(".")
    measure = getattr(import_module(f"benchmarks.speed.{module}"), function)
    print(name, flush=True)
    began = time.monotonic()
    try:
        uvloop.run(measure(options))
    except Skipped as reason:
        print(f"  skipped: {reason}", flush=True)
    else:
        note(f"took {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main()
