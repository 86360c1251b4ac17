"""Only guests' visits were noted. For anyone else, the best sign is the latest game they sat at."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def fill(apps: Any, schema_editor: Any) -> None:
    sittings = apps.get_model("games", "Sitter").objects.filter(player=OuterRef("pk"))
    latest = sittings.order_by("-opened_at").values("opened_at")[:1]
    unseen = apps.get_model("clubs", "Player").objects.filter(seen_at=None, erased_at=None)
    unseen.update(seen_at=Subquery(latest))


class Migration(migrations.Migration):
    dependencies = [("games", "0018_audits_and_days"), ("clubs", "0012_failed_mail")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
