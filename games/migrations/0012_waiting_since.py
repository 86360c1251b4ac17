from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0011_move_idempotency_keys")]

    operations = [
        migrations.AddField(
            model_name="game",
            name="waiting_since",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("waiting_since__isnull", False)),
                fields=["waiting_since"],
                name="turns_waiting",
            ),
        ),
    ]
