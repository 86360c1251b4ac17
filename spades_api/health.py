"""Probes for whatever supervises the service."""

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_safe

from games.models import Game
from spades_api.errors import problem_response, unavailable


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
    return JsonResponse({"status": "ok"})


urlpatterns = [path("healthz", healthz), path("readyz", readyz)]
