from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0016_voidings"),
        ("ratings", "0002_leaderboard_games"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="ratingchange",
            name="rated_once_a_game",
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="given_back",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="ratingchange",
            name="moved",
            field=models.JSONField(default=list),
        ),
        migrations.AddConstraint(
            model_name="ratingchange",
            constraint=models.UniqueConstraint(
                fields=("game", "seat", "given_back"), name="rated_once_a_game"
            ),
        ),
    ]
