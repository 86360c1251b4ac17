"""A webhook that is off, and whose last attempt got a 410, was switched off by that."""

from typing import Any

from django.db import migrations


def fill(apps: Any, schema_editor: Any) -> None:
    attempts = apps.get_model("webhooks", "Attempt").objects.order_by("at", "pk")
    for webhook in apps.get_model("webhooks", "Webhook").objects.filter(on_since=None):
        last = attempts.filter(message__webhook=webhook).last()
        if last and last.status == 410:
            webhook.gone_at = last.at
            webhook.save()


class Migration(migrations.Migration):
    dependencies = [("webhooks", "0004_failures")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
