"""Probes for whatever supervises the service."""

import logging
import time
from collections.abc import Callable

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_safe

from common import open_files
from common.db import outages
from common.problems import Problem
from games.scheduling import uptime
from spades_api.http.errors import problem_response, unavailable
from spades_api.processes import watch

logger = logging.getLogger(__name__)

OUT_OF_FILES = "The process has reached its limit on open files (ulimit -Hn)."
#: A loop that has not come round for this long is stuck, or cut off from what it needs.
PULSE_SECONDS = 5


class Pulse:
    """Shows that a worker's or a sweeper's loop is turning."""

    def __init__(self) -> None:
        self.complaint = ""  # empty in a process that has no such loop to answer for
        #: Whether games go on without the loop just now.
        self.excused: Callable[[], bool] = lambda: False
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
    problem = why_unready()
    return problem_response(problem) if problem else JsonResponse({"status": "ok"})


def why_unready() -> Problem | None:
    """Games need the database alone: without Redis they are slower, but they go on."""
    try:
        disk_is_full = uptime.disk_failed_lately()
    except Error as error:
        outages.report(error)
        return unavailable()
    if disk_is_full or not outages.can_write():
        return Problem("unavailable", "Nothing can be stored.", retry_after=1)
    if complaint := _complaint():
        logger.warning("%s", complaint)
        return Problem("unavailable", complaint, retry_after=1)
    return None


def _complaint() -> str:
    if open_files.used_up():
        return OUT_OF_FILES
    if watch.commits_have_stopped():
        return "The database has confirmed no commit lately."
    return pulse.complaint if pulse.stopped and not pulse.excused() else ""


urlpatterns = [path("healthz", healthz), path("readyz", readyz)]
