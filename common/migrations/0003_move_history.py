from typing import Any

from django.contrib.admin.models import DELETION, LogEntry
from django.db import migrations

KEPT = ("action_time", "user_id", "content_type_id", "object_id", "object_repr")


def move_entries(apps: Any, schema_editor: Any) -> None:
    old, new = apps.get_model("admin", "LogEntry"), apps.get_model("common", "HistoryEntry")
    movable = old.objects.exclude(content_type=None).exclude(object_id=None)
    new.objects.bulk_create(
        (
            new(**{name: getattr(each, name) for name in KEPT}, change_message=_words(each))
            for each in movable.order_by("pk")
        ),
        batch_size=500,
    )
    movable.delete()


def _words(entry: Any) -> str:
    if entry.action_flag == DELETION:
        return "Deleted."
    return str(LogEntry(change_message=entry.change_message).get_change_message())


def move_back(apps: Any, schema_editor: Any) -> None:
    old, new = apps.get_model("admin", "LogEntry"), apps.get_model("common", "HistoryEntry")
    rows = new.objects.exclude(user=None).order_by("pk").values(*KEPT, "change_message")
    old.objects.bulk_create((old(**row, action_flag=2) for row in rows), batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("common", "0002_history"), ("admin", "0003_logentry_add_action_flag_choices")]

    operations = [migrations.RunPython(move_entries, move_back)]
