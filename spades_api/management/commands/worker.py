from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from spades_api.http.health import pulse
from spades_api.processes import running, worker


class Command(BaseCommand):
    help = "Run one Celery worker, which moves the bots and plays timeouts."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        running.add_probe_arguments(parser)
        parser.add_argument(
            "--threads", type=int, default=worker.THREADS, help=f"default: {worker.THREADS}"
        )

    def handle(self, *args: Any, host: str, port: int | None, threads: int, **options: Any) -> None:
        if threads < 1:
            raise CommandError(f"--threads must be 1 or more, not {threads}.")
        probes = None if port is None else running.listen(host, port)
        running.prepare_apart("worker")
        running.warm_up_the_expert()
        pulse.complaint = "The worker is not taking tasks from Redis."
        running.run_apart(worker.prepare(threads), worker.ask_to_stop, probes)
