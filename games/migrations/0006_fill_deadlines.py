from typing import Any

from django.db import migrations


def fill(apps: Any, schema_editor: Any) -> None:
    games = apps.get_model("games", "Game").objects
    for game_id, summary in list(games.filter(status="active").values_list("pk", "summary")):
        games.filter(pk=game_id).update(deadline=summary["turn"]["deadline"])


class Migration(migrations.Migration):
    dependencies = [("games", "0005_plans_and_uptime")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
