"""`python -m benchmarks.speed.switches NAME COMMAND…`: the service with one mechanism off."""

import os
import sys
from importlib import import_module
from unittest.mock import patch

import django

from spades_api.cli import main


def _switch(target, value):
    patch(target, value).start()


def _batches_of_moves():
    for route in vars(import_module("games.api.moves")).values():
        if getattr(route, "pool", None):
            route.pool = None


def _batches_of_bots():
    sweeper = import_module("games.scheduling.sweeper")
    sweeper.PLAYING = sweeper.PLAYING._replace(in_a_task=1)


def _snapshots():
    _switch("games.store.projection.cached_state", lambda game: None)
    _switch("games.store.loading._keep_snapshot", lambda game, state: None)


def _prepared_statements():
    import_module("django.db").connections.settings["default"]["OPTIONS"].pop("prepare_threshold")


def _small_savings():
    """Together, since each alone is within a run's noise."""
    _switch("games.live.hub.GATHER_SECONDS", 0)
    _switch("spades_api.processes.running.spare_the_collector", lambda: None)
    _switch("spades_api.http.page_middleware.API", ())


def _presence_and_friends():
    _switch("games.live.presence.Reporter.report", lambda reporter: None)
    _switch("games.features.friends.hooks.Friends.notices", lambda *asked: ())


SWITCHES = {
    "batches of moves": _batches_of_moves,
    "batches of bots": _batches_of_bots,
    "snapshots": _snapshots,
    "prepared statements": _prepared_statements,
    "the small savings": _small_savings,
}

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "spades_api.settings"
    django.setup()
    (SWITCHES | {"presence and friends": _presence_and_friends})[sys.argv.pop(1)]()
    main()
