"""What every request passes through first."""

import logging
import os
import re
import time
from collections.abc import Callable
from contextvars import copy_context
from functools import cache, partial
from typing import Any

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from structlog.contextvars import bind_contextvars, unbind_contextvars

from common import db
from common.db import batch, outages, refresh_connection
from common.problems import Problem
from spades_api.http import metrics
from spades_api.http.errors import problem_response, unavailable

logger = logging.getLogger("spades_api.requests")

Handler = Callable[[HttpRequest], HttpResponse]

#: Called by address from inside a deployment, so they answer to any host name.
PROBES = ("/healthz", "/readyz", "/metrics")
#: The key in a request's ASGI scope for a `Problem` that is already its answer.
REFUSAL = "spades.refusal"
MAX_BODY_BYTES = 64 * 1024
MAX_FORM_BYTES = 1024 * 1024

_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"))
# A proxy's id is kept if it is a UUID. Free text would let a caller write into the log.
_REQUEST_ID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.ASCII | re.IGNORECASE)


def body_limit(path: str) -> int:
    return MAX_FORM_BYTES if path.startswith("/admin/") else MAX_BODY_BYTES


def observed(inner: Handler) -> Handler:
    """Give the request an id, time it and log it: by its route, since a URL may hold a ticket."""

    def handle(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        sent = request.META.get("HTTP_X_REQUEST_ID", "")
        request_id = sent if _REQUEST_ID.fullmatch(sent) else os.urandom(16).hex()
        bind_contextvars(request=request_id)
        try:
            response = inner(request)
            response["X-Request-ID"] = request_id
            record = partial(_record, request, response.status_code, started)
            batch.once_committed(partial(copy_context().run, record))  # with its id and its game
            return response
        finally:
            unbind_contextvars("request", "game")

    handle.process_view = _name_the_game  # type: ignore[attr-defined]
    return handle


def _name_the_game(request: HttpRequest, view: object, args: object, named: dict[str, Any]) -> None:
    if "game_id" in named:
        bind_contextvars(game=named["game_id"])


def guarded(inner: Handler) -> Handler:
    def handle(request: HttpRequest) -> HttpResponse:
        for_programs = request.path_info.startswith(("/api/", *PROBES))
        if for_programs:
            # A redirect would lose a POST's body, so a trailing slash is simply dropped.
            request.path_info = request.path_info.removesuffix("/")
        refresh_connection()
        refusal = _refusal(request)
        response = problem_response(refusal) if refusal else inner(request)
        if for_programs:
            response.setdefault("Cache-Control", "no-store")
        if not response.streaming and response.status_code not in (204, 304):
            response.setdefault("Content-Length", str(len(response.content)))
        return response

    handle.process_exception = _database_away  # type: ignore[attr-defined]
    return handle


def _database_away(request: HttpRequest, error: Exception) -> HttpResponse | None:
    """The admin's pages get the same 503 as the API."""
    if not isinstance(error, outages.AWAY):
        return None
    outages.report(error)
    return problem_response(unavailable())


def _record(request: HttpRequest, status: int, started: float) -> None:
    seconds = time.perf_counter() - started
    method = request.method if request.method in _METHODS else "other"
    route = _route_name(request.resolver_match.route) if request.resolver_match else "other"
    metrics.REQUEST_SECONDS.labels(method, route, status).observe(seconds)
    if status != 200 or route not in PROBES:
        fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1e3, 1)}
        logger.info("request", extra=fields)


@cache
def _route_name(pattern: str) -> str:
    """`games/<uuid:game_id>` as the OpenAPI schema writes it: `/games/{game_id}`."""
    return "/" + re.sub(r"(?<!\?P)<(?:\w+:)?(\w+)>", r"{\1}", pattern)


def _refusal(request: HttpRequest) -> Problem | None:
    refusal: Problem | None = request.META.get("asgi.scope", {}).get(REFUSAL)
    if refusal:
        return refusal
    if db.commits_hang.is_set() and request.method not in ("GET", "HEAD", "OPTIONS"):
        # Even a repeat, which writes nothing: the first try may be on the primary alone.
        return unavailable()
    limit = body_limit(request.path_info)
    if int(request.META.get("CONTENT_LENGTH") or 0) > limit:
        return Problem("too_large", f"A request's body may be {limit // 1024} KiB at most.")
    try:
        if request.path_info not in PROBES:
            request.get_host()
    except DisallowedHost:
        return Problem("malformed", "That host name is not in the server's SPADES_ALLOWED_HOSTS.")
    return None
