from django.apps import AppConfig
from django.db.models.signals import post_migrate

from games.store import triggers


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from games.hooks import FEATURES
        from games.people import partings  # noqa: F401 - connects its receivers
        from games.people.idempotency import IdempotencyKeys
        from games.people.mailing import Mailing

        FEATURES.extend([IdempotencyKeys(), Mailing()])
        # After every migrate, because SQLite drops a table's triggers when it alters the table.
        post_migrate.connect(triggers.install, sender=self)
