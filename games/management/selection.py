"""What `audit`, `rebuild` and `pack` share: the games named, and a show of progress."""

from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from django.core.management.base import BaseCommand, CommandError
from django.db.models import QuerySet
from tqdm import tqdm

from clubs.models import Player
from games.models import Game, Sitter

_BATCH = 500
#: Where there is no terminal to draw a bar on, progress is a line after this many.
PROGRESS_EVERY = 1000


class GamesCommand(BaseCommand):
    verbosity = 1

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game_ids", nargs="*", metavar="GAME_ID", help="all games by default")

    def games(self, named: list[UUID]) -> Iterator[UUID]:
        return self.each(Game.objects.filter(pk__in=named) if named else Game.objects.all(), "game")

    def players(self, named: list[UUID]) -> Iterator[UUID]:
        sat = Sitter.objects.filter(game__in=named).values("player")
        players = Player.objects.filter(pk__in=sat) if named else Player.objects.all()
        return self.each(players, "player")

    def say(self, line: str) -> None:
        with tqdm.external_write_mode():
            self.stdout.write(line)
            self.stdout.flush()

    def each(self, rows: QuerySet[Any], unit: str) -> Iterator[UUID]:
        total, drawn = rows.count(), bool(self.verbosity) and self.stderr.isatty()
        ids = tqdm(_each_id(rows), total=total, unit=unit, disable=not drawn)
        for done, each in enumerate(ids, start=1):
            yield each
            if self.verbosity and not drawn and done % PROGRESS_EVERY == 0:
                self.stderr.write(f"{done} of {total} {unit}s", style_func=str)


def known_games(typed: Iterable[object]) -> list[UUID]:
    return [_known(str(text)) for text in typed]


def _known(text: str) -> UUID:
    try:
        game_id = UUID(text.strip())
    except ValueError:
        raise CommandError(f"{text[:80]!a} is not a game's id, which is a UUID.") from None
    if not Game.objects.filter(pk=game_id).exists():
        raise CommandError(f"There is no game {game_id}.")
    return game_id


def _each_id(rows: QuerySet[Any]) -> Iterator[UUID]:
    """In batches, so that memory stays flat and no cursor is held open meanwhile."""
    ids = rows.order_by("pk").values_list("pk", flat=True)
    batch = list(ids[:_BATCH])
    while batch:
        yield from batch
        batch = list(ids.filter(pk__gt=batch[-1])[:_BATCH])
