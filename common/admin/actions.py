"""Actions, which run from a list's menu or from a button on one object's page."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from django.contrib import admin, messages
from django.contrib.admin.utils import model_ngettext
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from rest_framework.exceptions import APIException

from common.admin.base import ServiceAdmin, note, page_of, reason
from common.db import write_transaction
from common.problems import Problem

Action = TypeVar("Action", bound=Callable[..., Any])

#: So that one request ends in seconds, and a confirmation can list all that it will touch.
MOST_SELECTED = 200


def action(*, menu: str, button: str, permission: str) -> Callable[[Action], Action]:
    def describe(method: Action) -> Action:
        vars(method)["button"] = button
        admin.action(description=menu, permissions=[permission])(method)
        return method

    return describe


def confirmed(
    *, menu: str, button: str, warning: str, done: str, permission: str = "change"
) -> Callable[[Callable[..., None]], Callable[..., HttpResponse]]:
    """Make an action of a method that changes one object. It asks first, and keeps history."""

    def wrap(change: Callable[..., None]) -> Callable[..., HttpResponse]:
        @action(menu=menu, button=button, permission=permission)
        def run(self: ServiceAdmin, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse:
            rows = selection(queryset)
            if "confirmed" not in request.POST:
                context = self.page_context(
                    request, button, rows=rows, warning=warning, back=way_back(request, rows)
                )
                return TemplateResponse(request, "admin/confirm.html", context)
            count = sum(_attempt(request, row, partial(change, self), done) for row in rows)
            if count:
                messages.success(request, f"{done}: {count} {model_ngettext(self.opts, count)}.")
            return HttpResponseRedirect(way_back(request, rows))

        return run

    return wrap


def selection(queryset: QuerySet[Any]) -> list[Any]:
    rows = list(queryset[: MOST_SELECTED + 1])
    if not 0 < len(rows) <= MOST_SELECTED:
        raise Problem("invalid", f"Select from 1 to {MOST_SELECTED} at a time.")
    return rows


def way_back(request: HttpRequest, rows: list[Any]) -> str:
    return page_of(rows[0]) if "from_page" in request.POST else request.get_full_path()


def _attempt(
    request: HttpRequest, row: Any, change: Callable[[HttpRequest, Any], None], done: str
) -> bool:
    """Each object has its own transaction, so one refusal does not hold up the rest."""
    try:
        with write_transaction():
            change(request, row)
            note(request, row, f"{done}.")
    except APIException as refusal:
        messages.error(request, f"{row}: {reason(refusal)}")
        return False
    return True
