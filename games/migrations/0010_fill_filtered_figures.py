"""Count the games that were left, and give every game's figures what they are filtered by.

It reads the events itself, since the engine will change and a migration must not.
"""

from collections import Counter
from contextlib import suppress
from typing import Any
from uuid import UUID

import orjson
from django.db import migrations, models
from django.db.models.functions import Cast, Coalesce

BATCH = 500
DAMAGE = (ValueError, LookupError, TypeError)


def count_leavers(apps: Any) -> None:
    Event, Sitter, GameFigures, Standing = (
        apps.get_model("games", name) for name in ("Event", "Sitter", "GameFigures", "Standing")
    )
    leaving = Event.objects.filter(game=models.OuterRef("game"), seq=models.OuterRef("until_seq"))
    gone = Sitter.objects.filter(latest=True, until_seq__isnull=False, game__hand_number__gt=0)
    rows = gone.values_list(
        "game", "game__club", "player", Coalesce(models.Subquery(leaving.values("at")), "opened_at")
    )
    left = [
        GameFigures(game_id=game, club_id=club, player_id=player, counted_at=at, left=1)
        for game, club, player, at in rows
    ]
    GameFigures.objects.bulk_create(left, batch_size=BATCH)
    for (player, club), count in Counter((row.player_id, row.club_id) for row in left).items():
        whose = {"player_id": player, "club_id": club}
        if not Standing.objects.filter(**whose).update(left=count):
            Standing.objects.create(**whose, left=count)


def bot_levels(Event: Any, game_ids: list[UUID]) -> dict[UUID, str]:
    """A damaged event is passed over: the audit reports it, and the upgrade must not stop."""
    first = Event.objects.filter(game__in=game_ids, seq=1)
    levels = {}
    for game_id, data in first.values_list("game", Cast("data", models.TextField())):
        with suppress(*DAMAGE):
            levels[game_id] = str(orjson.loads(data)["bot_level"])[:32]
    return levels


def fill(apps: Any, schema_editor: Any) -> None:
    Game, Event, GameFigures = (
        apps.get_model("games", name) for name in ("Game", "Event", "GameFigures")
    )
    game = Game.objects.filter(pk=models.OuterRef("game"))
    ended_at = models.Subquery(game.values("ended_at"))
    GameFigures.objects.update(counted_at=Coalesce(ended_at, "counted_at"))
    count_leavers(apps)
    GameFigures.objects.update(mode=models.Subquery(game.values("mode")))
    ids = list(GameFigures.objects.values_list("game", flat=True).distinct())
    for start in range(0, len(ids), BATCH):
        levels = bot_levels(Event, ids[start : start + BATCH])
        for level in set(levels.values()):
            games = [game_id for game_id, its in levels.items() if its == level]
            GameFigures.objects.filter(game__in=games).update(bot_level=level)


class Migration(migrations.Migration):
    dependencies = [("games", "0009_filtered_figures")]

    operations = [migrations.RunPython(fill)]
