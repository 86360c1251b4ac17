import uuid

import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0011_first_words"),
    ]

    operations = [
        migrations.CreateModel(
            name="FailedMail",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("confirm", "Confirm"),
                            ("reset", "Reset"),
                            ("link", "Link"),
                            ("notice", "Notice"),
                        ],
                        max_length=8,
                    ),
                ),
                ("cause", models.TextField()),
                ("given_up", models.BooleanField()),
            ],
            options={
                "default_permissions": (),
            },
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
                    ("name_locked", "Name locked"),
                    ("name_reset", "Name reset"),
                    ("suspended", "Player suspended"),
                    ("erased", "Player erased"),
                ],
                default="open",
                max_length=16,
            ),
        ),
    ]
