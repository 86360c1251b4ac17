from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("webhooks", "0003_message_once_key"),
    ]

    operations = [
        migrations.AddField(
            model_name="webhook",
            name="gone_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("delivered_at", None), ("due_at", None)),
                fields=["webhook"],
                name="messages_given_up",
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False), ("failures__gt", 0)),
                fields=["webhook"],
                name="messages_failing",
            ),
        ),
    ]
