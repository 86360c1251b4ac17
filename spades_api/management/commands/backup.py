from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection


class Command(BaseCommand):
    help = "Copy the SQLite database to a new file, as of one moment. Games may go on meanwhile."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if connection.vendor != "sqlite":
            raise CommandError("This backs up SQLite. For PostgreSQL, use pg_dump.")
        try:
            file.touch(mode=0o600, exist_ok=False)  # it will hold hidden cards
        except OSError as error:
            raise CommandError(f"Cannot create {file}: {error.strerror}.") from None
        try:
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(file.resolve())])
        except DatabaseError as error:
            file.unlink()
            raise CommandError(f"Cannot write {file}: {error}.") from None
        self.stdout.write(f"Backed up to {file}.")
