from typing import Any

from django.core.management import BaseCommand, CommandParser

from spades_api import processes


class Command(BaseCommand):
    help = "Run one Celery worker, which moves the bots and plays timeouts."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--threads", type=int, default=processes.WORKER_THREADS)

    def handle(self, *args: Any, threads: int, **options: Any) -> None:
        processes.require_redis("worker")
        processes.warm_up_the_expert()
        processes.worker(threads)()
