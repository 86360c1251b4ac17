"""Render every error under /api/ as RFC 9457 problem+json."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import orjson
from django.core.exceptions import SuspiciousOperation
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views import defaults
from rest_framework import exceptions

from common.api.openapi import PROBLEM_JSON
from common.db import outages
from common.problems import CODES, Problem
from common.reasons import Reason, because
from games.scheduling import uptime

_SERVER_ERROR = "Something went wrong on the server, and it has been logged."


def problem_response(problem: Problem, **more: Any) -> HttpResponse:
    status, title = CODES[problem.code]
    body: dict[str, Any] = {"status": status, "title": title, "detail": str(problem.detail)}
    body |= {"code": problem.code, "reason_code": problem.reason, "reason_params": problem.params}
    response = HttpResponse(orjson.dumps(body | more), status=status, content_type=PROBLEM_JSON)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    if problem.retry_after:
        response["Retry-After"] = problem.retry_after
    return response


def unavailable() -> Problem:
    return Problem("unavailable", "The database is unavailable. Try again.", retry_after=1)


def handle_exception(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    """DRF's handler. None lets Django log the error and call `server_error`."""
    if isinstance(error, exceptions.ValidationError):
        errors = list(_field_errors(error.detail))
        detail = " ".join(f"{each['field']}: {each['detail']}" for each in errors)
        first = {name: errors[0][name] for name in ("reason_code", "reason_params")}
        return problem_response(Problem("invalid", detail), **first, errors=errors)
    if outages.timed_out(error) and (game_id := context["kwargs"].get("game_id")):
        with suppress(*outages.AWAY):
            uptime.note_locked(game_id)
    problem = _as_problem(error)
    return problem_response(problem) if problem else None


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not _for_the_api(request):
        return defaults.bad_request(request, exception)
    return problem_response(Problem("malformed", "The request's URL or headers cannot be read."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not _for_the_api(request):
        return defaults.page_not_found(request, exception)
    return problem_response(Problem("not_found", "Nothing is at this address. See /api/docs."))


def server_error(request: HttpRequest) -> HttpResponse:
    if not _for_the_api(request):
        return defaults.server_error(request)
    return problem_response(Problem("server_error", _SERVER_ERROR))


def _as_problem(error: Exception) -> Problem | None:
    match error:
        case Problem():
            return error
        case exceptions.NotAuthenticated():
            return Problem(
                "not_authenticated", "Send the header 'Authorization: Bearer TOKEN'.", "no_token"
            )
        case exceptions.MethodNotAllowed():
            return Problem("method_not_allowed", "The Allow header lists this route's methods.")
        case SuspiciousOperation():
            return Problem("malformed", "The query string has too many parameters.")
        case Error() if isinstance(error, outages.AWAY):
            outages.report(error)
            return unavailable()
    return None


def _field_errors(detail: Any, field: str = "") -> Iterator[dict[str, Any]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            path = field if name == "non_field_errors" and field else f"{field}.{name}"
            yield from _field_errors(inner, path if field else name)
    elif isinstance(detail, list):
        for inner in detail:
            yield from _field_errors(inner, field)
    else:
        reason = detail.code if isinstance(detail.code, Reason) else because("invalid")
        yield {
            "field": field,
            "code": str(detail.code),
            "detail": str(detail),
            "reason_code": reason.reason_code,
            "reason_params": reason.params,
        }


def _for_the_api(request: HttpRequest) -> bool:
    return f"{request.path}/".startswith("/api/")
