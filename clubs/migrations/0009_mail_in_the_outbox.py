from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("clubs", "0008_restate_accounts")]

    operations = [
        migrations.AlterField("mailcode", "send_at", models.DateTimeField(null=True)),
        migrations.RenameField("mailcode", "send_at", "due_at"),
        migrations.RenameField("mailcode", "tries", "failures"),
        migrations.AddIndex("mailcode", models.Index(fields=["due_at"], name="mails_due")),
    ]
