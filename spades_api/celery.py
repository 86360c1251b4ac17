"""The Celery app, and its worker."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "spades_api.settings")
# Django's checks import every route, which a worker has no use for.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

app = Celery("spades_api", include=["games.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
