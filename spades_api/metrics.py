"""`/metrics` for Prometheus. Each process counts for itself, and each is scraped."""

from contextlib import suppress
from hmac import compare_digest

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Gauge, Histogram, generate_latest

from common.problems import Problem
from games.services import sweeper
from spades_api.errors import problem_response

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


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return problem_response(Problem("not_found", "Nothing is at this address."))
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    right = compare_digest(token.strip().encode(), settings.METRICS_TOKEN.encode())
    if scheme.lower() != "bearer" or not right:
        return problem_response(Problem("not_authenticated", "Send the metrics token as a bearer."))
    OLDEST_OVERDUE.set(_oldest_overdue())
    return HttpResponse(generate_latest(), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _oldest_overdue() -> float:
    with suppress(Error):
        return sweeper.longest_wait()
    return float("nan")
