import threading
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser, call_command
from django.db import connection

from common import db, environment, redis_link
from games.scheduling import sweeper
from spades_api.configuration import accounts, logs
from spades_api.http.health import pulse
from spades_api.processes import preflight, running, watch, worker

_EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(BaseCommand):
    help = "Migrate, then run the web server, a Celery worker and the sweeper in one process."

    def add_arguments(self, parser: CommandParser) -> None:
        running.add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        running.exit_on_signal()
        listener = running.listen(host, port)
        if not environment.words("SPADES_ALLOWED_HOSTS"):
            # Whoever listens on every address means to be reached by any name.
            settings.ALLOWED_HOSTS += ["*" if host in _EVERY_ADDRESS else _in_url(host)]
        port = listener.getsockname()[1]
        if settings.MAIL_IS_ON and not settings.PUBLIC_URL:
            own, address = f"http://{_in_url(host)}:{port}", listener.getsockname()[0]
            settings.PUBLIC_URL = accounts.default_public_url(own, address)
        preflight.check_redis()
        call_command("migrate", verbosity=0, interactive=False)
        watch.set_clock()
        connection.close()

        db.waits_are_limited.set()
        logs.catch_everything()
        running.warm_up_the_expert()
        pulse.complaint = "The worker is not taking tasks."
        pulse.excused = redis_link.broker().is_down  # the bots are then moved without it
        running.in_background(worker.prepare())
        running.in_background(partial(sweeper.run, stop=threading.Event()))
        running.start_jobs(threading.Event())
        self._announce(f"http://{_in_url(host)}:{port}")
        running.run_web(listener)

    def _announce(self, url: str) -> None:
        database = settings.DATABASES["default"]["NAME"]
        admin = f"{url}/admin/" if settings.ADMIN_IS_ON else "off (SPADES_ADMIN)"
        mail = (
            f"links to {settings.PUBLIC_URL}" if settings.MAIL_IS_ON else "off (SPADES_EMAIL_URL)"
        )
        self.stdout.write(
            f"Spades is running. Ctrl-C stops it.\n"
            f"  Play      {url}/\n"
            f"  API docs  {url}/api/docs\n"
            f"  Admin     {admin}\n"
            f"  Mail      {mail}\n"
            f"  Games are kept in {connection.display_name}: {database}"
        )
        self.stdout.flush()


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
