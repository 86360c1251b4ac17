from typing import Any

from django.db import migrations, models


def fill(apps: Any, schema_editor: Any) -> None:
    plain = apps.get_model("games", "Game").objects.filter(deuces=False, jokers=False)
    plain.filter(rules__blind_nil=True, rules__target_score=500).update(preset="standard")


class Migration(migrations.Migration):
    dependencies = [("games", "0006_fill_deadlines")]

    operations = [
        migrations.AddField("game", "preset", models.CharField(blank=True, max_length=16)),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
