from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0012_failed_mail"),
        ("games", "0017_fill_rated_and_came"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Day",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                ("games", models.IntegerField(default=0)),
                ("players", models.IntegerField(default=0)),
                ("sign_ups", models.IntegerField(default=0)),
                ("counted_at", models.DateTimeField(null=True)),
                ("audits", models.IntegerField(default=0)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="game",
            name="audit_failed",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="game",
            name="audited_at",
            field=models.DateTimeField(null=True, verbose_name="audited"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(
                    ("audited_at", None), ("ended_at__isnull", False), ("set_aside", False)
                ),
                fields=["ended_at"],
                name="games_to_audit",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("audit_failed", True), ("set_aside", False)),
                fields=["audited_at"],
                name="failed_audits",
            ),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("set_aside", True)),
                fields=["created_at"],
                name="games_set_aside",
            ),
        ),
    ]
