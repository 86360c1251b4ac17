"""Let a game's row be half a page before PostgreSQL compresses it or moves its snapshot out.

At the usual quarter, most moves wrote the snapshot to a second table and deleted the last one.
"""

from typing import Any

from django.db import migrations


def allow(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("ALTER TABLE games_game SET (toast_tuple_target = 4080)")


class Migration(migrations.Migration):
    dependencies = [("games", "0020_packs")]

    operations = [migrations.RunPython(allow, migrations.RunPython.noop)]
