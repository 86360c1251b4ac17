import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def give_each_token_an_id(apps: StateApps, editor: BaseDatabaseSchemaEditor) -> None:
    """Adding the column gave every row the same one."""
    on_postgresql = editor.connection.vendor == "postgresql"
    random_id = "gen_random_uuid()" if on_postgresql else "lower(hex(randomblob(16)))"
    editor.execute(f"UPDATE clubs_token SET public_id = {random_id}")


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0005_idempotency_keys"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="email",
            field=models.CharField(editable=False, max_length=254, null=True, unique=True),
        ),
        migrations.AddField(
            model_name="player",
            name="from_identity",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="token",
            name="public_id",
            field=models.UUIDField(default=uuid.uuid4, editable=False),
        ),
        migrations.RunPython(give_each_token_an_id, migrations.RunPython.noop),
        migrations.CreateModel(
            name="MailCode",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[("confirm", "Confirm"), ("reset", "Reset")], max_length=8
                    ),
                ),
                ("email", models.CharField(blank=True, max_length=254)),
                ("credentials", models.CharField(blank=True, max_length=64)),
                ("digest", models.CharField(blank=True, db_index=True, max_length=64)),
                ("tries", models.IntegerField(default=0)),
                ("send_at", models.DateTimeField(db_index=True, null=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="mail_codes",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("issuer", models.CharField(max_length=255)),
                ("subject", models.CharField(max_length=255)),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, editable=False),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="identities",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.UniqueConstraint(fields=("issuer", "subject"), name="one_identity")
                ],
            },
        ),
    ]
