import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("clubs", "0009_mail_in_the_outbox"),
    ]

    operations = [
        migrations.CreateModel(
            name="BarredWord",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("word", models.CharField(max_length=64, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name="Trace",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(db_index=True, max_length=64)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="player",
            name="external_id",
            field=models.CharField(editable=False, max_length=255, null=True, unique=True),
        ),
        migrations.AddField(
            model_name="player",
            name="metadata",
            field=models.TextField(db_default="{}", default="{}", editable=False),
        ),
        migrations.AddField(
            model_name="player",
            name="name_locked",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="player",
            name="suspended_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="suspended_until",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="suspension_reason",
            field=models.TextField(blank=True, db_default="", editable=False),
        ),
        migrations.AddField(
            model_name="report",
            name="closing_note",
            field=models.TextField(blank=True, db_default=""),
        ),
        migrations.AddField(
            model_name="token",
            name="expires_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="report",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("open", "Open"),
                    ("dismissed", "Dismissed"),
                    ("closed", "Closed by a key"),
                    ("voided", "Game made void"),
                    ("name_reset", "Name reset"),
                    ("suspended", "Player suspended"),
                    ("erased", "Player erased"),
                ],
                default="open",
                max_length=16,
            ),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(fields=["created_at", "id"], name="players_by_age"),
        ),
        migrations.AddField(
            model_name="trace",
            name="ban",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="clubs.ban",
            ),
        ),
        migrations.AddField(
            model_name="trace",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="traces",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]
