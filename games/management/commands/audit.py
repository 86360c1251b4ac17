"""`spades-api audit [GAME_ID…]`: check stored games against their logs."""

from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from django.core.management.base import BaseCommand, CommandError
from django.db.models import Q
from django.template.defaultfilters import pluralize
from tqdm import tqdm

from clubs.models import Player
from games.models import Game
from games.services.audit import audit_game, audit_standings, audit_triggers, each_id

#: Where there is no terminal to draw a bar on, progress is a line after this many.
PROGRESS_EVERY = 1000


class Command(BaseCommand):
    help = "Check stored games, their projections and the log's triggers. Exits 1 if any fails."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("game_ids", nargs="*", metavar="GAME_ID", help="all games by default")

    def handle(self, *args: Any, game_ids: list[str], verbosity: int, **options: Any) -> None:
        self.verbosity = verbosity
        games, players = Game.objects.all(), Player.objects.all()
        if game_ids:
            games = games.filter(pk__in=[_known(str(text)) for text in game_ids])
            players = players.filter(
                Q(pk__in=games.values("host")) | Q(pk__in=games.values("partner"))
            )
        others = self._report(audit_triggers())
        audited = failed = 0
        for game_id in self._progress(each_id(games), games.count(), "game"):
            verdict = audit_game(game_id, standings=False)
            audited += 1
            failed += self._report(verdict.fault and f"Game {game_id}: {verdict.fault}")
            if verdict.ok and (game_ids or verbosity > 1):
                self._say(f"Game {game_id}: ok, {verdict.events} events, {verdict.last_hash}")
        for player_id in self._progress(each_id(players), players.count(), "player"):
            others += self._report(audit_standings(player_id))

        summary = f"Audited {audited} game{pluralize(audited)}: {failed or 'none'} failed."
        if others:
            summary += f" Found {others} fault{pluralize(others)} in the triggers or standings."
        if failed or others:
            raise CommandError(summary)
        self.stdout.write(summary)

    def _report(self, fault: str) -> int:
        if fault:
            self._say(fault)
        return bool(fault)

    def _say(self, line: str) -> None:
        with tqdm.external_write_mode():
            self.stdout.write(line)
            self.stdout.flush()

    def _progress(self, ids: Iterable[UUID], total: int, unit: str) -> Iterator[UUID]:
        drawn = bool(self.verbosity) and self.stderr.isatty()
        for done, each in enumerate(tqdm(ids, total=total, unit=unit, disable=not drawn), start=1):
            yield each
            if self.verbosity and not drawn and done % PROGRESS_EVERY == 0:
                self.stderr.write(f"{done} of {total} {unit}s", style_func=str)


def _known(text: str) -> UUID:
    try:
        game_id = UUID(text.strip())
    except ValueError:
        raise CommandError(f"{text[:80]!a} is not a game's id, which is a UUID.") from None
    if not Game.objects.filter(pk=game_id).exists():
        raise CommandError(f"There is no game {game_id}.")
    return game_id
