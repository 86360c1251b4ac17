"""Packs, and triggers that let a packed game's events go."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.db.migrations.exceptions import IrreversibleError

from games.store import triggers


def replace_triggers(apps: Any, schema_editor: Any) -> None:
    """In this migration's transaction, so the log is never without them."""
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("DROP FUNCTION IF EXISTS games_event_refuse CASCADE")
    else:
        schema_editor.execute("DROP TRIGGER IF EXISTS games_event_no_delete")
    triggers.install(schema_editor.connection.alias)


def drop_triggers(apps: Any, schema_editor: Any) -> None:
    """An older version's `migrate` puts its own back."""
    if apps.get_model("games", "Pack").objects.exists():
        raise IrreversibleError("Going back would lose the packed games.")
    on_table = " ON games_event" if schema_editor.connection.vendor == "postgresql" else ""
    for name in ("games_event_no_delete", "games_event_not_after_pack"):
        schema_editor.execute(f"DROP TRIGGER IF EXISTS {name}{on_table}")


class Migration(migrations.Migration):
    dependencies = [("games", "0019_fill_visits")]

    operations = [
        migrations.CreateModel(
            name="Pack",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="pack",
                        serialize=False,
                        to="games.game",
                    ),
                ),
                ("format", models.SmallIntegerField()),
                ("data", models.BinaryField()),
                ("players", models.JSONField()),
            ],
            options={"default_permissions": ()},
        ),
        migrations.RunPython(replace_triggers, drop_triggers),
    ]
