"""A route's operation: one declaration gives its schema, the check of its body and its status."""

from collections.abc import Callable, Sequence
from functools import cache, wraps
from http import HTTPStatus
from typing import Any, TypeVar

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from common.api import minimal
from common.api.base import BaseRoute
from common.api.fields import Body, Shape
from common.problems import CODES
from common.reasons import REASONS

Handler = TypeVar("Handler", bound=Callable[..., Any])
Json = dict[str, Any]

PROBLEM_JSON = "application/problem+json"
_ANYWHERE = (
    "malformed",
    "invalid",
    "not_authenticated",
    "too_large",
    "rate_limited",
    "server_error",
    "unavailable",
)
_RETRY_AFTER = OpenApiParameter(
    "Retry-After",
    int,
    OpenApiParameter.HEADER,
    required=True,
    description="Seconds to wait.",
    response=[429, 503],
)


class FieldError(Shape):
    field = serializers.CharField(help_text="A nested field is dotted, as in `rules.jokers`.")
    code = serializers.CharField()
    detail = serializers.CharField()
    reason_params = serializers.DictField(help_text="The values that go with `reason_code`.")

    def get_fields(self) -> dict[str, Any]:  # once the features have added theirs
        reason = serializers.ChoiceField(list(REASONS), help_text="`detail`, for a program.")
        return super().get_fields() | {"reason_code": reason}


class Problem(Shape):
    """An error, as RFC 9457 lays it out. Branch on `code`, and show `detail`."""

    status = serializers.IntegerField()
    title = serializers.CharField()
    detail = serializers.CharField()
    reason_params = serializers.DictField(help_text="The values that go with `reason_code`.")
    errors = FieldError(many=True, required=False, help_text="With `invalid` only.")  # type: ignore[assignment]

    def get_fields(self) -> dict[str, Any]:
        words = "The cause, for a program. It is `code` again where that says it all."
        code, reason = serializers.ChoiceField(list(CODES)), serializers.CharField(help_text=words)
        return super().get_fields() | {"code": code, "reason_code": reason}


def operation(
    name: str,
    *,
    answer: Any = None,
    status: int = 200,
    body: type[Body] | None = None,
    parameters: Sequence[Any] = (),
    errors: Sequence[str] = (),
    example: Any = None,
    also: dict[Any, Any] | None = None,
    around: Callable[[Any], Any] = lambda handler: handler,
) -> Callable[[Handler], Handler]:
    """The handler takes the path's ids and the checked `body`, and returns the answer's data.

    A request that writes must send nothing if no `body` is named. With no `answer` it gets a 204.
    `example` is a request's body; `also` holds answers other than the usual one and errors.
    `around` wraps the handler together with the check of its body.
    """
    answers: dict[Any, Any] = {}
    if answer or not also:
        status = status if answer else 204
        answers[status] = OpenApiResponse(answer, HTTPStatus(status).phrase)
    # The shape of a view says where its games are, and such an answer may be left out.
    if home := getattr(answer, "home", None):
        answers, parameters = answers | minimal.ANSWER, [*parameters, *minimal.PARAMETERS]
    examples = [OpenApiExample("Example", example, request_only=True)] if example else []
    describe = extend_schema(
        operation_id=name,
        summary=name.replace("_", " ").capitalize(),
        request=body,
        parameters=[*parameters, _RETRY_AFTER],
        responses=answers | (also or {}) | _problems([*_ANYWHERE, *errors]),
        examples=examples,
    )

    def decorate(handler: Callable[..., Any]) -> Any:
        @around
        def run(route: BaseRoute, **ids: Any) -> Any:
            checked = None if handler.__name__ == "get" else route.body(body or Body)
            return handler(route, **ids, body=checked) if body else handler(route, **ids)

        @wraps(handler)
        def respond(route: BaseRoute, request: Request, **ids: Any) -> HttpResponseBase:
            data = run(route, **ids)
            if isinstance(data, HttpResponseBase):
                return data
            if home and minimal.is_asked_for(request):
                return minimal.answer(request, data, home)
            return Response(data, status)

        return describe(respond)

    return decorate


@cache
def page_of(row: type[Shape]) -> type[Shape]:
    fields = {"results": row(many=True), "next": serializers.URLField(allow_null=True)}
    return type(f"{row.__name__.removesuffix('Serializer')}Page", (Shape,), fields)


def _problems(codes: Sequence[str]) -> dict[Any, OpenApiResponse]:
    by_status: dict[int, list[str]] = {}
    for code in dict.fromkeys(codes):
        by_status.setdefault(CODES[code][0], []).append(code)
    return {(status, PROBLEM_JSON): _problem(by_status[status]) for status in sorted(by_status)}


def _problem(codes: Sequence[str]) -> OpenApiResponse:
    status, title = CODES[codes[0]]
    body: Json = {"status": status, "title": title, "detail": f"{title}.", "code": codes[0]}
    body |= {"reason_code": codes[0], "reason_params": {}}
    example = OpenApiExample("Example", body, media_type=PROBLEM_JSON, status_codes=[status])
    lines = [f"`{code}`: {CODES[code][1]}." for code in codes]
    return OpenApiResponse(Problem, " ".join(lines), [example])
