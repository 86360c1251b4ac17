from typing import Any

from django.core.management import BaseCommand, CommandParser

from games.play import thinking
from spades_api.processes import running


class Command(BaseCommand):
    help = "Run one web process: the API, its streams, the browser table and the admin."

    def add_arguments(self, parser: CommandParser) -> None:
        running.add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        listener = running.listen(host, port)
        running.prepare_apart("web process")
        running.choose_kernel_cache()
        thinking.warm_up_on_demand()  # the expert takes over 100 MB, and only advice needs it here
        running.run_web(listener)
