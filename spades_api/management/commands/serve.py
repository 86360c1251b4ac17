import threading
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser, call_command
from django.db import connection

from common import redis_link
from games.services import sweeper
from spades_api import environment, logs, preflight, processes, worker
from spades_api.health import pulse


class Command(BaseCommand):
    help = "Migrate, then run the web server, a Celery worker and the sweeper in one process."

    def add_arguments(self, parser: CommandParser) -> None:
        processes.add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        processes.exit_on_signal()
        listener = processes.listen(host, port)
        if not environment.words("SPADES_ALLOWED_HOSTS"):
            # Whoever listens on every address means to be reached by any name.
            settings.ALLOWED_HOSTS += ["*" if host in ("0.0.0.0", "::") else _in_url(host)]
        if settings.REDIS_URL:
            preflight.check_redis()
        call_command("migrate", verbosity=0, interactive=False)
        connection.close()

        logs.catch_everything()
        processes.warm_up_the_expert()
        pulse.complaint = "The worker is not taking tasks."
        pulse.excused = redis_link.is_down  # the bots are then moved without it
        processes.in_background(worker.run)
        processes.in_background(partial(sweeper.run, stop=threading.Event()))
        self._announce(f"http://{_in_url(host)}:{listener.getsockname()[1]}")
        processes.run_web(listener)

    def _announce(self, url: str) -> None:
        database = settings.DATABASES["default"]["NAME"]
        self.stdout.write(
            f"Spades is running. Ctrl-C stops it.\n"
            f"  Play      {url}/\n"
            f"  API docs  {url}/api/docs\n"
            f"  Admin     {url}/admin/\n"
            f"  Games are kept in {connection.display_name}: {database}"
        )
        self.stdout.flush()


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
