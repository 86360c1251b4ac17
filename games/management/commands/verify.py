"""`spades-api verify FILE`: audit a saved record, with no settings and no database."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from games.audit.checker import AuditFailure, audit_log
from games.audit.record import MAX_BYTES, MAX_MEBIBYTES, UnreadableRecord, read_record


class Command(BaseCommand):
    help = "Check a game's record. Prints its last hash, or exits 1 naming the first bad seq."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", help=f"the answer of GET /games/ID/record, saved ({MAX_MEBIBYTES} MiB at most)"
        )

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        try:
            with open(file, "rb") as saved:
                record = read_record(saved.read(MAX_BYTES + 1))
            audited = audit_log(record["game"], record["events"], must_be_over=True)
        except OSError as error:
            raise CommandError(f"Cannot read {file!r}: {error.strerror}.") from None
        except (UnreadableRecord, AuditFailure) as error:
            raise CommandError(str(error)) from None
        self.stdout.write(audited.last_hash)
