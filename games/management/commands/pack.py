"""`spades-api pack [--older-than DAYS] [--dry-run]`: keep each old game as one compressed row."""

import time
from argparse import ArgumentParser, ArgumentTypeError
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.core.management import CommandError
from django.template.defaultfilters import filesizeformat, pluralize

from games.management.selection import GamesCommand
from games.models import Game
from games.repair import packing
from games.repair.audit import audit_triggers
from games.repair.rounds import REST
from games.scheduling import sweeper, uptime
from games.store import triggers

MOST_DAYS = 36_500


def days(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (number := float(text)) <= MOST_DAYS:
            return number
    raise ArgumentTypeError(f"must be a number of days from 0 to {MOST_DAYS}, not {text[:20]!a}")


class Command(GamesCommand):
    help = (
        "Keep each game that is over as one compressed row. It is safe beside live play, and can "
        "be stopped at any moment. A damaged game is named and left, and the exit status is 1."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--older-than",
            type=days,
            default=7,
            metavar="DAYS",
            help="only games that ended at least this long ago (default: 7)",
        )
        parser.add_argument("--dry-run", action="store_true", help="check them, and write nothing")

    def handle(
        self, *args: Any, older_than: float, dry_run: bool, verbosity: int, **options: Any
    ) -> None:
        if not triggers.may_pack():
            raise CommandError(
                "Only the database's owner can pack: use the URL that `migrate` does."
            )
        if fault := audit_triggers():
            raise CommandError(fault)
        self.verbosity, due = verbosity, packing.due(timedelta(days=older_than))
        for game_id in due.filter(set_aside=True).values_list("pk", flat=True):
            self.say(f"Game {game_id}: set aside by staff, and left as it is.")
        packed = size = left = 0
        for game_id in self.each(due.filter(set_aside=False), "game"):
            began = time.monotonic()
            try:
                pack = packing.make_pack(game_id)
                if dry_run or packing.store(pack):
                    packed, size = packed + 1, size + len(pack.data)
            except packing.NotPacked as refusal:
                self.say(f"Game {game_id}: left as it is. {refusal}")
                left += 1
            _give_way(time.monotonic() - began)

        done = "Would pack" if dry_run else "Packed"
        summary = f"{done} {packed} game{pluralize(packed)} into {filesizeformat(size)}."
        summary = summary.replace("\N{NO-BREAK SPACE}", " ")
        if left:
            raise CommandError(f"{summary} Left {left} damaged: see `spades-api audit`.")
        self.stdout.write(summary)


def _give_way(worked: float) -> None:
    """It works half the time beside play, and a tenth while the tables are kept waiting."""
    if uptime.current() and Game.objects.exclude(sweep_at=None).exists():
        time.sleep(worked * (REST if sweeper.keeps_tables_waiting() else 1))
