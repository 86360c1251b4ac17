import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0001_initial"),
        ("games", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveConstraint("game", "one_game_a_key"),
        migrations.RemoveIndex("game", "games_hosted"),
        migrations.RenameField("game", "host", "creator"),
        migrations.CreateModel(
            name="GameFigures",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("games", models.IntegerField(default=0)),
                ("wins", models.IntegerField(default=0)),
                ("hands", models.IntegerField(default=0)),
                ("contracts", models.IntegerField(default=0)),
                ("contracts_made", models.IntegerField(default=0)),
                ("nils", models.IntegerField(default=0)),
                ("nils_made", models.IntegerField(default=0)),
                ("bags", models.IntegerField(default=0)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("active", "Active"),
                            ("finished", "Finished"),
                            ("abandoned", "Abandoned"),
                        ],
                        max_length=16,
                    ),
                ),
                (
                    "winner",
                    models.CharField(
                        blank=True,
                        choices=[("north_south", "North-South"), ("east_west", "East-West")],
                        max_length=16,
                    ),
                ),
                ("reason", models.CharField(max_length=32)),
                ("ended_at", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Sitter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "seat",
                    models.CharField(
                        choices=[
                            ("south", "South"),
                            ("west", "West"),
                            ("north", "North"),
                            ("east", "East"),
                        ],
                        max_length=8,
                    ),
                ),
                ("from_seq", models.IntegerField()),
                ("until_seq", models.IntegerField(null=True)),
                ("latest", models.BooleanField()),
                ("opened_at", models.DateTimeField()),
                ("unfinished", models.BooleanField()),
            ],
            options={
                "ordering": ("from_seq",),
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="game",
            name="rules",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="game",
            name="set_aside",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="game",
            name="summary",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="game",
            name="creator",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="created_games",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="invite",
            name="host",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sent_invites",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="invite",
            name="player",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="invites",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="invite",
            index=models.Index(fields=["host", "closed_at"], name="invites_sent"),
        ),
        migrations.AddIndex(
            model_name="invite",
            index=models.Index(fields=["player", "closed_at"], name="invites_received"),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.UniqueConstraint(
                condition=models.Q(("idempotency_key", ""), _negated=True),
                fields=("creator", "idempotency_key"),
                name="one_game_a_key",
            ),
        ),
        migrations.AddField(
            model_name="gamefigures",
            name="club",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="clubs.club",
            ),
        ),
        migrations.AddField(
            model_name="gamefigures",
            name="game",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="figures",
                to="games.game",
            ),
        ),
        migrations.AddField(
            model_name="gamefigures",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="game_figures",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="result",
            name="game",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="result", to="games.game"
            ),
        ),
        migrations.AddField(
            model_name="sitter",
            name="game",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sitters",
                to="games.game",
            ),
        ),
        migrations.AddField(
            model_name="sitter",
            name="player",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sittings",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="gamefigures",
            constraint=models.UniqueConstraint(
                fields=("game", "player"), name="figures_once_a_game"
            ),
        ),
        migrations.AddIndex(
            model_name="sitter",
            index=models.Index(fields=["player", "-opened_at", "-game"], name="games_of_a_player"),
        ),
        migrations.AddIndex(
            model_name="sitter",
            index=models.Index(
                condition=models.Q(("unfinished", True)), fields=["player"], name="unfinished_games"
            ),
        ),
        migrations.AddConstraint(
            model_name="sitter",
            constraint=models.UniqueConstraint(
                fields=("game", "from_seq"), name="one_sitter_a_seq"
            ),
        ),
    ]
