from django.apps import AppConfig


class ProjectConfig(AppConfig):
    name = "spades_api"

    def ready(self) -> None:
        # Tasks are queued by name on the default app, so it has to exist in every process.
        from spades_api import celery  # noqa: F401
