from typing import Any

from django.core.management import BaseCommand
from tqdm import tqdm

from clubs.models import Player
from games.models import Game
from games.services.rebuild import rebuild_game, rebuild_standings


class Command(BaseCommand):
    help = "Throw away every projection and snapshot, and make them again from the event log."

    def handle(self, *args: Any, **options: Any) -> None:
        game_ids = list(Game.objects.values_list("pk", flat=True))
        for game_id in tqdm(game_ids, unit="game", disable=None):
            rebuild_game(game_id)
        for player_id in tqdm(
            Player.objects.values_list("pk", flat=True), unit="player", disable=None
        ):
            rebuild_standings(Player(pk=player_id))
        self.stdout.write(f"Rebuilt {len(game_ids)} games from their logs.")
