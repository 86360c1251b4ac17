"""`/metrics` for Prometheus. Each process counts for itself, and each is scraped."""

from collections.abc import Callable
from contextlib import suppress
from hmac import compare_digest

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Gauge, Histogram, generate_latest

from common import redis_link, roll_call
from common.problems import Problem
from games.metrics import READINGS
from games.models import Game
from games.scheduling import sweeper, tasks
from spades_api.http import health
from spades_api.http.errors import problem_response
from spades_api.processes import watch

REQUEST_SECONDS = Histogram(
    "spades_request_seconds",
    "How long requests took; for a stream, up to its first batch.",
    ["method", "route", "status"],
    buckets=(0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)
OLDEST_OVERDUE = Gauge(
    "spades_oldest_overdue_turn_seconds",
    "How long the most overdue bot move or timeout has waited. NaN while the database is away.",
)
GAMES = Gauge("spades_games", "Games that are not over, from the database.", ["status"])
QUEUE_DEPTH = Gauge(
    "spades_queue_depth", "Games that are due, and wait for a worker or its commit."
)
QUEUED_TASKS = Gauge("spades_queued_tasks", "Tasks in Redis that no worker has taken.")
READY = Gauge("spades_ready", "1 while this process's /readyz would answer 200.", ["part"])
REDIS_UP = Gauge("spades_redis_up", "1 while this process reaches the Redis for a use.", ["use"])
CLOCK_SKEW = Gauge("spades_clock_skew_seconds", "This host's clock, less the database's.")


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return problem_response(Problem("not_found", "Nothing is at this address."))
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    right = compare_digest(token.strip().encode(), settings.METRICS_TOKEN.encode())
    if scheme.lower() != "bearer" or not right:
        return problem_response(Problem("not_authenticated", "Send the metrics token as a bearer."))
    _measure_the_process(database_answers=_measure_the_games())
    return HttpResponse(generate_latest(), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _measure_the_process(*, database_answers: bool) -> None:
    is_ready = database_answers and not health.why_unready()
    for part in roll_call.parts():
        READY.labels(part).set(is_ready)
    links = {
        "broker": redis_link.broker(),
        "limits": redis_link.limits(),
        "live": redis_link.live(),
    }
    for use, link in links.items():
        if link.url:
            REDIS_UP.labels(use).set(not link.is_down())
    QUEUED_TASKS.set(tasks.backlog())
    CLOCK_SKEW.set(watch.clock_skew())


def _measure_the_games() -> bool:
    """False if the database is away."""
    unfinished = Game.objects.exclude(sweep_at=None)
    readings: list[tuple[Gauge, Callable[[], float]]] = [
        (OLDEST_OVERDUE, sweeper.longest_wait),
        (QUEUE_DEPTH, unfinished.filter(sweep_at__lte=timezone.now()).count),
        *READINGS.items(),
        *(
            (GAMES.labels(each), unfinished.filter(status=each).count)
            for each in ("waiting", "active")
        ),
    ]
    for gauge, _ in readings:
        gauge.set(float("nan"))
    with suppress(Error):
        for gauge, read in readings:
            gauge.set(read())
        return True
    return False


urlpatterns = [path("metrics", metrics)]
