"""Move the games' idempotency keys to the table that every route now shares."""

from itertools import islice
from typing import Any

from django.db import migrations

BATCH = 500


def move_keys(apps: Any, schema_editor: Any) -> None:
    Game, Key = apps.get_model("games", "Game"), apps.get_model("clubs", "IdempotencyKey")
    games = Game.objects.exclude(idempotency_key="").filter(creator__erased_at=None)
    rows = games.values_list("creator", "idempotency_key", "request_digest", "pk").iterator()
    while batch := list(islice(rows, BATCH)):
        Key.objects.bulk_create(
            Key(player_id=player, key=key, request_digest=digest, made=game)
            for player, key, digest, game in batch
        )


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0005_idempotency_keys"),
        ("games", "0010_fill_filtered_figures"),
    ]

    operations = [
        migrations.RunPython(move_keys),
        migrations.RemoveConstraint(model_name="game", name="one_game_a_key"),
        migrations.RemoveField(model_name="game", name="idempotency_key"),
        migrations.RemoveField(model_name="game", name="request_digest"),
    ]
