"""New columns, empty at first. PostgreSQL cannot fill and alter a table in one transaction."""

from typing import Any

from django.db import migrations, models


def add(model: str, **fields: Any) -> list[migrations.AddField]:
    return [migrations.AddField(model, name, field) for name, field in fields.items()]


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0001_initial")]

    operations = [
        migrations.RemoveConstraint("board", "one_board_a_number"),
        migrations.RemoveConstraint("entrant", "one_entry"),
        migrations.RemoveIndex("attempt", "board_results"),
        migrations.AlterField("tournament", "commitments", models.JSONField(default=list)),
        *add(
            "tournament",
            options=models.JSONField(default=dict),
            board_count=models.IntegerField("boards", null=True),
            sets=models.IntegerField("sets of ranked deals", default=1),
            stops_at=models.DateTimeField(null=True),
            renewals_left=models.IntegerField(default=3),
            cancelled_at=models.DateTimeField(null=True),
        ),
        *add(
            "board",
            set_number=models.IntegerField(default=1),
            par_asked_at=models.DateTimeField(null=True),
            par_begun_at=models.DateTimeField(null=True),
        ),
        *add(
            "entrant",
            as_guest=models.BooleanField(default=False),
            left_club_at=models.DateTimeField(null=True),
        ),
        *add(
            "attempt",
            marks=models.TextField(null=True),
            deal=models.ForeignKey(
                "tournaments.board",
                models.PROTECT,
                null=True,
                related_name="attempts",
                db_index=False,
            ),
        ),
    ]
