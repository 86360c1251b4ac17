import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0003_blocks"),
        ("games", "0007_preset"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="invite",
            name="one_open_invite",
        ),
        migrations.AddField(
            model_name="game",
            name="labels",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="invite",
            name="classic",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="invite",
            name="seat",
            field=models.CharField(default="north", max_length=8),
        ),
        migrations.AddField(
            model_name="sitter",
            name="reserved",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="game",
            name="mode",
            field=models.CharField(
                choices=[("solo", "Solo"), ("duo", "Duo"), ("table", "Table")], max_length=8
            ),
        ),
        migrations.AlterField(
            model_name="invite",
            name="club",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="invites",
                to="clubs.club",
            ),
        ),
        migrations.AddConstraint(
            model_name="invite",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "pending")),
                fields=("game", "seat"),
                name="one_open_invite_a_seat",
            ),
        ),
    ]
