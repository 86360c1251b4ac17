"""The Celery app. Unlike Celery's default, it never imports from the working folder."""

import os
from typing import Any

import django
from celery import Celery
from celery.loaders.app import AppLoader
from django.apps import apps

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "spades_api.settings")


class Loader(AppLoader):
    def import_from_cwd(self, module: str, imp: Any = None, package: str | None = None) -> Any:
        return self.import_module(module, package=package)

    def import_default_modules(self) -> Any:
        if not apps.ready:  # started as `celery -A spades_api worker`
            django.setup()
        return super().import_default_modules()


# Celery's Django fix-up would put the working folder first on `sys.path`, for good.
app = Celery("spades_api", include=["games.scheduling.tasks"], loader=Loader, fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
