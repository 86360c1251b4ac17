from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0003_fill_sets_and_grace")]

    operations = [
        migrations.AlterField("tournament", "board_count", models.IntegerField("boards")),
        migrations.AlterField("tournament", "stops_at", models.DateTimeField()),
        migrations.AlterField("attempt", "marks", models.TextField()),
        migrations.AlterField(
            "attempt",
            "deal",
            models.ForeignKey(
                "tournaments.board", models.PROTECT, related_name="attempts", db_index=False
            ),
        ),
        migrations.AddIndex(
            "attempt", models.Index(fields=["deal", "-score", "game"], name="deal_results")
        ),
        migrations.AddIndex(
            "board",
            models.Index(
                fields=["tournament"],
                condition=models.Q(par_asked_at__isnull=False, par=None),
                name="pars_to_play",
            ),
        ),
        migrations.AddConstraint(
            "board",
            models.UniqueConstraint(
                fields=["tournament", "set_number", "number"], name="one_board_a_set_and_number"
            ),
        ),
        migrations.AddConstraint(
            "entrant",
            models.UniqueConstraint(fields=["player", "tournament", "as_guest"], name="one_entry"),
        ),
    ]
