"""The service's own settings, with one more route: the floor."""

from spades_api.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.speed.floor"
