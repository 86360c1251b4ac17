"""Probes for whatever supervises the service."""

import time

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_safe

from common.problems import Problem
from games.models import Game
from spades_api.errors import problem_response, unavailable
from spades_api.metrics import metrics

#: A loop that has not come round for this long is stuck, or cut off from what it needs.
PULSE_SECONDS = 5


class Pulse:
    """Shows that a worker's or a sweeper's loop is turning."""

    def __init__(self) -> None:
        self.complaint = ""  # empty in a process that has no such loop to answer for
        self._last = float("-inf")

    def beat(self) -> None:
        self._last = time.monotonic()

    @property
    def stopped(self) -> bool:
        return bool(self.complaint) and time.monotonic() - self._last > PULSE_SECONDS


pulse = Pulse()


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


@require_safe
def readyz(request: HttpRequest) -> HttpResponse:
    """Games need the database alone: without Redis they are slower, but they go on."""
    try:
        Game.objects.exists()
    except Error:
        return problem_response(unavailable())
    if pulse.stopped:
        return problem_response(Problem("unavailable", pulse.complaint, retry_after=1))
    return JsonResponse({"status": "ok"})


urlpatterns = [path("healthz", healthz), path("readyz", readyz), path("metrics", metrics)]
