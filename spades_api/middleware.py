"""What every request passes through first."""

from collections.abc import Callable

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse

from clubs.db import refresh_connection
from clubs.problems import Problem
from spades_api.errors import problem_response

Handler = Callable[[HttpRequest], HttpResponse]

#: Called by address from inside a deployment, so they answer to any host name.
PROBES = ("/healthz", "/readyz", "/metrics")
MAX_BODY_BYTES = 64 * 1024
MAX_FORM_BYTES = 1024 * 1024


def body_limit(path: str) -> int:
    return MAX_FORM_BYTES if path.startswith("/admin/") else MAX_BODY_BYTES


def front_door(inner: Handler) -> Handler:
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

    return handle


def _refusal(request: HttpRequest) -> Problem | None:
    limit = body_limit(request.path_info)
    if int(request.META.get("CONTENT_LENGTH") or 0) > limit:
        return Problem("too_large", f"A request's body may be {limit // 1024} KiB at most.")
    try:
        if request.path_info not in PROBES:
            request.get_host()
    except DisallowedHost:
        return Problem("malformed", "That host name is not in the server's SPADES_ALLOWED_HOSTS.")
    return None
