import threading
from functools import partial
from typing import Any

from django.core.management import BaseCommand, CommandParser

from games.scheduling import sweeper
from spades_api.http.health import pulse
from spades_api.processes import running


class Command(BaseCommand):
    help = "Run one sweeper, which hands the workers what is due in games, and runs the jobs."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        running.add_probe_arguments(parser)

    def handle(self, *args: Any, host: str, port: int | None, **options: Any) -> None:
        probes = None if port is None else running.listen(host, port)
        running.prepare_apart("sweeper")
        running.warm_up_the_expert()  # it moves the bots itself while Redis is away
        pulse.complaint = "The sweeper has not finished a sweep lately."
        stop = threading.Event()
        running.start_jobs(stop)
        running.run_apart(partial(sweeper.run, stop, pulse.beat), stop.set, probes)
