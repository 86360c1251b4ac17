"""`Prefer: return=minimal` (RFC 7240), for a client that gets its views from a stream."""

import re
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework.request import Request

_ASKED = re.compile(r'(^|,)\s*return\s*=\s*"?minimal"?\s*($|[,;])', re.IGNORECASE)

PARAMETERS = [
    OpenApiParameter("Prefer", location="header", description="`return=minimal` gives a 204."),
    OpenApiParameter("Preference-Applied", location="header", response=[204]),
    OpenApiParameter("X-Revision", int, "header", description="The view's.", response=[204]),
    OpenApiParameter(
        "Location", location="header", description="Unless the path names the game.", response=[204]
    ),
]
ANSWER = {204: OpenApiResponse(description="As `Prefer` asked, without the view.")}


def is_asked_for(request: Request) -> bool:
    return bool((prefer := request.META.get("HTTP_PREFER")) and _ASKED.search(prefer))


def answer(request: Request, view: dict[str, Any], home: str) -> HttpResponse:
    """`home` is the path of the list that the view's game belongs to."""
    headers = {"Preference-Applied": "return=minimal", "X-Revision": view["revision"]}
    if view["id"] not in request.path:
        headers["Location"] = f"{home}/{view['id']}"
    response = HttpResponse(status=204, headers=headers)
    del response["Content-Type"]
    return response
