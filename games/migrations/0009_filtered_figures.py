from django.db import migrations, models
from django.utils import timezone

MODES = [("solo", "Solo"), ("duo", "Duo"), ("table", "Table")]


class Migration(migrations.Migration):
    dependencies = [("games", "0008_tables")]

    operations = [
        migrations.AddField("standing", "left", models.IntegerField(default=0)),
        migrations.AddField("gamefigures", "left", models.IntegerField(default=0)),
        # The next migration replaces these three defaults.
        migrations.AddField(
            "gamefigures",
            "mode",
            models.CharField(max_length=8, choices=MODES, default=""),
            preserve_default=False,
        ),
        migrations.AddField(
            "gamefigures",
            "bot_level",
            models.CharField(max_length=32, default=""),
            preserve_default=False,
        ),
        migrations.AddField(
            "gamefigures",
            "counted_at",
            models.DateTimeField(default=timezone.now),
            preserve_default=False,
        ),
        migrations.AddIndex(
            "gamefigures",
            models.Index(
                fields=["club", "counted_at"],
                condition=models.Q(club__isnull=False),
                name="club_figures",
            ),
        ),
    ]
