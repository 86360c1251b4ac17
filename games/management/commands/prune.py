"""`spades-api prune [--dry-run]`: remove what nobody needs any more."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from games.people.pruning import GUEST_LIFE, prune


class Command(BaseCommand):
    help = (
        f"Remove guests over {GUEST_LIFE.days} days old who have no game or club, spent codes, old "
        "tickets and delivered messages. It is safe beside live play, and never touches a log."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="count, and remove nothing")

    def handle(self, *args: Any, dry_run: bool, **options: Any) -> None:
        counts = prune(dry_run=dry_run)
        self.stdout.write("Would remove:" if dry_run else "Removed:")
        for kind, count in counts.items():
            self.stdout.write(f"  {kind}: {count}")
