from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0014_restate_digests")]

    operations = [migrations.RemoveField(model_name="invite", name="classic")]
