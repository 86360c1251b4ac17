from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lobby", "0003_rematch_number"),
    ]

    operations = [
        migrations.AddField(
            model_name="ticket",
            name="device",
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name="ticket",
            name="kept_until",
            field=models.DateTimeField(null=True),
        ),
    ]
