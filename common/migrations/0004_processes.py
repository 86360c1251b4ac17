from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("common", "0003_move_history"),
    ]

    operations = [
        migrations.CreateModel(
            name="Process",
            fields=[
                ("id", models.UUIDField(editable=False, primary_key=True, serialize=False)),
                (
                    "part",
                    models.CharField(
                        choices=[("web", "Web"), ("worker", "Worker"), ("sweeper", "Sweeper")],
                        max_length=8,
                    ),
                ),
                ("host", models.CharField(max_length=255)),
                ("pid", models.IntegerField(verbose_name="process id")),
                ("version", models.CharField(max_length=32)),
                ("started_at", models.DateTimeField()),
                ("seen_at", models.DateTimeField(verbose_name="last seen")),
            ],
            options={
                "verbose_name_plural": "processes",
                "default_permissions": ("view",),
            },
        ),
    ]
