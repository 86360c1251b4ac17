"""`spades-api verify FILE`: audit a saved record, with no settings and no database."""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.management.base import BaseCommand, CommandError

from games.audit.checker import AuditFailure, audit_log
from games.audit.reading import MAX_MEBIBYTES, UnreadableRecord, chunks_of
from games.audit.record import read_record


class Command(BaseCommand):
    help = "Check a game's record. Prints its last hash, or exits 1 naming the first bad seq."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", help=f"the answer of GET /games/ID/record, saved ({MAX_MEBIBYTES} MiB at most)"
        )

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        try:
            with _seekable(file) as saved:
                record = read_record(saved)
                audited = audit_log(record["game"], record["events"], must_be_over=True)
        except OSError as error:
            raise CommandError(f"Cannot read {file!r}: {error.strerror}.") from None
        except (UnreadableRecord, AuditFailure) as error:
            raise CommandError(str(error)) from None
        if audited.state.settings.deals or audited.state.settings.dice:
            self.stderr.write("This is a practice game, whose deals were chosen.", str)
        self.stdout.write(audited.last_hash)


@contextmanager
def _seekable(path: str) -> Iterator[IO[bytes]]:
    """The file, or a copy of what a pipe gives."""
    with open(path, "rb") as file:
        if file.seekable():
            yield file
        else:
            with TemporaryFile() as copy:
                copy.writelines(chunks_of(file))
                yield copy
