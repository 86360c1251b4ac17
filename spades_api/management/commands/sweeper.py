import threading
from functools import partial
from typing import Any

from django.core.management import BaseCommand, CommandParser

from games.services import sweeper
from spades_api import processes
from spades_api.health import pulse


class Command(BaseCommand):
    help = "Run one sweeper, which hands the workers bots' moves, timeouts and endings."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        processes.add_probe_arguments(parser)

    def handle(self, *args: Any, host: str, port: int | None, **options: Any) -> None:
        probes = None if port is None else processes.listen(host, port)
        processes.prepare_apart("sweeper")
        processes.warm_up_the_expert()  # it moves the bots itself while Redis is away
        pulse.complaint = "The sweeper has not finished a sweep lately."
        stop = threading.Event()
        processes.run_apart(partial(sweeper.run, stop, pulse.beat), stop.set, probes)
