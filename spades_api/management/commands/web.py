from typing import Any

from django.core.management import BaseCommand, CommandParser

from spades_api import processes


class Command(BaseCommand):
    help = "Run one web process: the API, its streams, the browser table and the admin."

    def add_arguments(self, parser: CommandParser) -> None:
        processes.add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        listener = processes.listen(host, port)
        processes.prepare_apart("web process")
        processes.choose_kernel_cache()  # the first hint loads it: it takes over 100 MB
        processes.run_web(listener)
