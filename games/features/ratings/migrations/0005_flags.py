import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0018_audits_and_days"),
        ("ratings", "0004_fill_moved"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Flag",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "sign",
                    models.CharField(
                        choices=[
                            ("thrown_hand", "A thrown hand"),
                            ("new_accounts", "Wins over new accounts"),
                            ("same_people", "The same people again"),
                        ],
                        max_length=16,
                    ),
                ),
                ("reason", models.TextField()),
                ("seq", models.IntegerField(null=True)),
                ("ended_at", models.DateTimeField(verbose_name="game ended")),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="games.game",
                    ),
                ),
                (
                    "opponent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "fair play flag",
                "default_permissions": ("view", "change"),
                "indexes": [
                    models.Index(
                        condition=models.Q(("closed_at", None)),
                        fields=["ended_at"],
                        name="open_flags",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("game", "sign", "player"), name="flagged_once")
                ],
            },
        ),
    ]
