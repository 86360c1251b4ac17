from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0023_fill_people_only"),
    ]

    operations = [
        migrations.AlterField(
            model_name="game",
            name="mode",
            field=models.CharField(
                choices=[
                    ("solo", "Solo"),
                    ("duo", "Duo"),
                    ("table", "Table"),
                    ("duplicate", "Duplicate"),
                    ("practice", "Practice"),
                ],
                max_length=16,
            ),
        ),
    ]
