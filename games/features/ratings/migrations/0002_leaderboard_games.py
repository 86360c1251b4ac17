from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models
from django.db.models.functions import Least


def count_stored_games(apps: Any, schema_editor: Any) -> None:
    """Every game so far has counted toward the leaderboard."""
    for name in ("Rating", "RatingChange"):
        apps.get_model("ratings", name).objects.update(leaderboard_games=Least("games", 10))


class Migration(migrations.Migration):
    dependencies = [
        ("ratings", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="rating",
            name="best_ratings",
        ),
        migrations.AddField(
            model_name="rating",
            name="leaderboard_games",
            field=models.IntegerField(default=0, verbose_name="games toward the leaderboard"),
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="leaderboard_games",
            field=models.IntegerField(default=0, verbose_name="games toward the leaderboard"),
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="spared_with",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(
                condition=models.Q(("leaderboard_games__gte", 10)),
                fields=["-mu", "-player"],
                name="best_ratings",
            ),
        ),
        migrations.RunPython(count_stored_games, migrations.RunPython.noop),
    ]
