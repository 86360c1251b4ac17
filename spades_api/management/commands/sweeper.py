import signal
import threading
from typing import Any

from django.core.management import BaseCommand

from games.services import sweeper
from spades_api import processes


class Command(BaseCommand):
    help = "Run one sweeper, which queues whatever is overdue and expires invites."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        processes.require_redis("sweeper")
        processes.warm_up_the_expert()  # it moves the bots itself while Redis is away
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        sweeper.run(stop)
