from hashlib import sha256
from typing import Any
from uuid import UUID

from django.apps import apps as installed
from django.db import migrations

BATCH = 1000


def fill(apps: Any, schema_editor: Any) -> None:
    """With the games that ended before there was a feed, in the order that they did."""
    entry, results = apps.get_model("service", "FeedEntry"), apps.get_model("games", "Result")
    sealed = _open_tournaments(schema_editor.connection)
    rows = results.objects.order_by("pk").values_list(
        "pk", "game", "game__log_hash", "game__labels"
    )
    position, mark, last = 0, "", 0
    while batch := list(rows.filter(pk__gt=last)[:BATCH]):
        entries, last = [], batch[-1][0]
        for _, game_id, log_hash, labels in batch:
            if labels.get("tournament", {}).get("id") not in sealed:
                position += 1
                mark = sha256(f"{mark} {log_hash} False".encode()).hexdigest()[:16]
                entries.append(entry(position=position, game_id=game_id, void=False, mark=mark))
        entry.objects.bulk_create(entries)


def _open_tournaments(connection: Any) -> set[str]:
    """By their table, since this feature must migrate without theirs."""
    stored = "tournaments_tournament" in connection.introspection.table_names()
    if not (stored and installed.is_installed("games.features.tournaments")):
        return set()
    with connection.cursor() as cursor:
        cursor.execute("SELECT id FROM tournaments_tournament WHERE closed_at IS NULL")
        return {str(UUID(str(pk))) for (pk,) in cursor.fetchall()}


class Migration(migrations.Migration):
    dependencies = [("service", "0001_initial")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
