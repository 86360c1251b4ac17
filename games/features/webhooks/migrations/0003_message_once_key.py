from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def key_waiting_turns(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Their ids were their keys."""
    messages = apps.get_model("webhooks", "Message").objects
    messages.filter(type="turn.waiting").update(once_key=models.F("id"))


class Migration(migrations.Migration):
    dependencies = [
        ("webhooks", "0002_rotation_and_rests"),
    ]

    operations = [
        migrations.AddField(
            model_name="message",
            name="once_key",
            field=models.UUIDField(null=True, unique=True),
        ),
        migrations.RunPython(key_waiting_turns, migrations.RunPython.noop),
    ]
