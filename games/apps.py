from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.module_loading import autodiscover_modules

from common import limits
from games.store import triggers


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from games.people import partings  # noqa: F401 - connects its receivers

        autodiscover_modules("hooks")
        limits.check_names()
        # After every migrate, because SQLite drops a table's triggers when it alters the table.
        post_migrate.connect(triggers.install, sender=self)
