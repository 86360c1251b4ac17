"""`spades-api audit [GAME_ID…]`: check stored games against their logs."""

from typing import Any

from django.core.management.base import CommandError
from django.template.defaultfilters import pluralize

from games.management.selection import GamesCommand, known_games
from games.models import Game
from games.repair.audit import audit_features, audit_game, audit_standings, audit_triggers


class Command(GamesCommand):
    help = "Check stored games, their projections and the log's triggers. Exits 1 if any fails."

    def handle(self, *args: Any, game_ids: list[str], verbosity: int, **options: Any) -> None:
        self.verbosity, named = verbosity, known_games(game_ids)
        aside = set(Game.objects.filter(set_aside=True).values_list("pk", flat=True)) - set(named)
        others = self._report(audit_triggers())
        audited = failed = 0
        for game_id in self.games(named):
            if game_id in aside:
                self.say(f"Game {game_id}: set aside by staff, and audited only by name.")
                continue
            verdict = audit_game(game_id, standings=False)
            audited += 1
            failed += self._report(verdict.fault and f"Game {game_id}: {verdict.fault}")
            if verdict.ok and (named or verbosity > 1):
                self.say(f"Game {game_id}: ok, {verdict.events} events, {verdict.last_hash}")
        for player_id in self.players(named):
            others += self._report(audit_standings(player_id))
        elsewhere = sum(map(self._report, audit_features(named)))

        summary = f"Audited {audited} game{pluralize(audited)}: {failed or 'none'} failed."
        if aside and not named:
            summary += f" {len(aside)} more {pluralize(len(aside), 'is,are')} set aside."
        if others:
            summary += f" Found {others} fault{pluralize(others)} in the triggers or standings."
        if elsewhere:
            summary += f" Found {elsewhere} fault{pluralize(elsewhere)} in other projections."
        if failed or others or elsewhere:
            raise CommandError(summary)
        self.stdout.write(summary)

    def _report(self, fault: str) -> int:
        if fault:
            self.say(fault)
        return bool(fault)
