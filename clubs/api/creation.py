"""A POST that makes something, and honours `Idempotency-Key`."""

import json
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from hashlib import sha256
from typing import Any
from uuid import UUID

from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from clubs.models import KEY_LENGTH
from common.api.base import BaseRoute
from common.api.openapi import Handler, operation
from common.db import write_transaction
from common.problems import Problem, invalid

KEY_LIFE = timedelta(days=7)

HEADER = OpenApiParameter(
    "Idempotency-Key",
    location=OpenApiParameter.HEADER,
    description=f"Up to {KEY_LENGTH} ASCII characters. A repeat makes nothing, and gives what "
    "the first request made, as it is now.",
)


def request_digest(route: BaseRoute, *more: object) -> str:
    """Of the route, its ids and the body, whatever the body's spacing and order."""
    asked = [type(route).__name__, route.kwargs, route.request.data, *more]
    return sha256(json.dumps(asked, sort_keys=True, default=str).encode()).hexdigest()


def creation(
    name: str,
    *,
    again: Callable[[Any, UUID], Any],
    digest: Callable[[Any], str] = request_digest,
    lasting: bool = False,
    parameters: Sequence[Any] = (),
    errors: Sequence[str] = (),
    **more: Any,
) -> Callable[[Handler], Handler]:
    """Like `operation`, for a handler that answers 201 with an object that has an `id`."""
    return operation(
        name,
        status=201,
        parameters=[*parameters, HEADER],
        errors=[*errors, "not_found", "idempotency_key_reused"],
        around=partial(once_a_key, again=again, digest=digest, lasting=lasting),
        **more,
    )


def once_a_key(
    handler: Callable[..., Any],
    *,
    again: Callable[[Any, Any], Any],
    digest: Callable[[Any], str],
    lasting: bool,
) -> Callable[..., Any]:
    """The handler, run once for each `Idempotency-Key` that its caller sends.

    For a repeat, `again(route, id)` gives the answer's body. No answer is stored, so a repeat
    shows no erased name and nothing that the caller has lost the right to see. Two requests are
    the same if `digest(route)` is. A `lasting` key is never pruned.
    """

    def once(route: Any, **ids: Any) -> Any:
        if not (key := _key_of(route.request)):
            return handler(route, **ids)
        asked = digest(route)
        expires_at = None if lasting else timezone.now() + KEY_LIFE
        # The key's row comes first: a twin request waits on it, and a refusal rolls it back.
        with write_transaction():
            used, is_new = route.first_use(key, request_digest=asked, expires_at=expires_at)
            if is_new:
                answer = handler(route, **ids)
                used.made = answer["id"] if isinstance(answer, dict) else None
                used.save(update_fields=["made"])
                return answer
        if used.request_digest != asked:
            detail = "That key was first sent with another request."
            raise Problem("idempotency_key_reused", detail)
        return again(route, used.made)

    return once


def _key_of(request: Request) -> str:
    key: str = request.META.get("HTTP_IDEMPOTENCY_KEY", "")
    detail = f"A key is up to {KEY_LENGTH} printable ASCII characters."
    if len(key) > KEY_LENGTH:
        raise invalid("Idempotency-Key", detail, "too_long", max=KEY_LENGTH)
    if not (key.isascii() and key.isprintable()):
        raise invalid("Idempotency-Key", detail, "bad_character")
    return key
