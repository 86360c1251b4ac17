from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("games", "0003_fill_sitters_and_results")]

    operations = [
        migrations.RemoveIndex(model_name="game", name="games_partnered"),
        migrations.RemoveField(model_name="game", name="partner"),
    ]
