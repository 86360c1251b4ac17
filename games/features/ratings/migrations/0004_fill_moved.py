from typing import Any

from django.db import migrations

FIGURES = ("mu", "sigma", "games", "leaderboard_games")
NEW_PLAYER = (25.0, 25 / 3, 0, 0)


def fill(apps: Any, schema_editor: Any) -> None:
    """Each of a player's games moved their skill from where the one before had left it."""
    changes = apps.get_model("ratings", "RatingChange").objects
    changes.exclude(spared_with=None).update(moved=[0] * len(FIGURES))
    rated = changes.filter(spared_with=None)
    for player_id in list(rated.order_by().values_list("player", flat=True).distinct()):
        theirs, before = list(rated.filter(player=player_id).order_by("games")), NEW_PLAYER
        for change in theirs:
            after = tuple(getattr(change, name) for name in FIGURES)
            change.moved, before = [a - b for a, b in zip(after, before, strict=True)], after
        changes.bulk_update(theirs, ["moved"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("ratings", "0003_given_back")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
