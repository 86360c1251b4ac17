from functools import partial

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
        _add_chores()
        limits.check_names()
        # After every migrate, because SQLite drops a table's triggers when it alters the table.
        post_migrate.connect(triggers.install, sender=self)


def _add_chores() -> None:
    from common.jobs.runner import CHORES, Job
    from games import metrics
    from games.models import FAILED_AUDIT, UNAUDITED, Game
    from games.people import days
    from games.repair import rounds
    from games.scheduling import sweeper

    audit_next = partial(rounds.audit_next, behind=sweeper.keeps_tables_waiting)
    CHORES.extend([Job(audit_next, seconds=2), Job(days.count_unsettled, seconds=60)])
    metrics.READINGS[metrics.FAILED_AUDITS] = lambda: Game.objects.filter(FAILED_AUDIT).count()
    metrics.READINGS[metrics.UNAUDITED_GAMES] = lambda: Game.objects.filter(UNAUDITED).count()
