"""The browser table's one page. Everything on it comes from the public API."""

from functools import cache

from django.apps import apps
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.api.rules import show_options

#: Nothing inline, and nothing from or to another origin.
CONTENT_SECURITY_POLICY = "; ".join(
    [
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "img-src 'self'",
        "connect-src 'self'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
    ]
)


@require_safe
def table(request: HttpRequest) -> HttpResponse:
    parts = {"scripts": _from_features("feature.js"), "styles": _from_features("feature.css")}
    response = render(request, "table/index.html", parts | {"rule_options": show_options()})
    response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
    response["Cache-Control"] = "no-cache"
    return response


@cache
def _from_features(file: str) -> list[str]:
    names = (f"table/{app.label}/{file}" for app in apps.get_app_configs())
    return [name for name in names if finders.find(name)]
