from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0004_drop_partner")]

    operations = [
        migrations.CreateModel(
            name="Uptime",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("since", models.DateTimeField()),
                ("seen_at", models.DateTimeField()),
                ("disk_failed_at", models.DateTimeField(null=True)),
            ],
            options={"default_permissions": ()},
        ),
        migrations.AddField("game", "plan", models.TextField(blank=True)),
        migrations.AddField("game", "deadline", models.DateTimeField(null=True)),
    ]
