"""`spades-api rebuild [GAME_ID…]`: make the projections again from the logs."""

from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.core.management import CommandError
from django.template.defaultfilters import pluralize

from games.hooks import Projection
from games.management.selection import GamesCommand, known_games
from games.repair.rebuild import NotRebuilt, games_without_results, rebuild_game, rebuild_standings


class Command(GamesCommand):
    help = (
        "Make every projection and snapshot again from the event log. It is safe beside live play. "
        "A game whose log is in doubt is reported and left as it is, and the exit status is 1."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--accept-log",
            action="append",
            default=[],
            metavar="GAME_ID",
            help="believe this game's log, though its row shows that it was cut short or rewritten",
        )

    def handle(
        self, *args: Any, game_ids: list[str], accept_log: list[str], verbosity: int, **options: Any
    ) -> None:
        self.verbosity, accepted = verbosity, known_games(accept_log)
        named = known_games(game_ids) + accepted
        rebuilt = changed = left = 0
        for game_id in games_without_results(named):
            with suppress(NotRebuilt):  # reported below
                changed += rebuild_game(game_id, accept_log=game_id in accepted)
        for game_id in self.games(named):
            try:
                changed += rebuild_game(game_id, accept_log=game_id in accepted)
                rebuilt += 1
            except NotRebuilt as refusal:
                self.say(f"Game {game_id}: left as it is. {refusal}")
                left += 1
        for player_id in self.players(named):
            rebuild_standings(player_id)
        for projection in Projection.all():
            projection.rebuild(named)

        summary = f"Rebuilt {rebuilt} game{pluralize(rebuilt)} from the log: {changed} changed."
        if left:
            raise CommandError(
                f"{summary} Left {left}: restore from a backup, set aside in the admin, "
                "or pass --accept-log GAME_ID."
            )
        self.stdout.write(summary)
