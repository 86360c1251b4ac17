from typing import Any

from django.db import migrations

WORDS = (
    *("asshole", "bitch", "cunt", "fuck", "fucker", "fucking", "motherfucker"),
    *("hitler", "nazi", "rapist", "shit", "slut", "whore"),
)


def bar_words(apps: Any, schema_editor: Any) -> None:
    barred = apps.get_model("clubs", "BarredWord")
    barred.objects.bulk_create((barred(word=word) for word in WORDS), ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("clubs", "0010_moderation"), ("common", "0002_history")]

    operations = [
        migrations.DeleteModel("StaffAction"),
        migrations.CreateModel(
            name="StaffAction",
            fields=[],
            options={"proxy": True, "default_permissions": (), "indexes": [], "constraints": []},
            bases=("common.historyentry",),
        ),
        migrations.RunPython(bar_words, migrations.RunPython.noop),
    ]
