"""Actions, which run from a list's menu or from a button on one object's page."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urlencode

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.utils import model_ngettext
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from rest_framework.exceptions import APIException

from common.admin.base import Said, ServiceAdmin, note, reason
from common.admin.links import page_of
from common.db import write_transaction
from common.problems import Problem

Action = TypeVar("Action", bound=Callable[..., Any])
View = Callable[..., HttpResponse]

#: So that one request ends in seconds, and a confirmation can list all that it will touch.
MOST_SELECTED = 200


def action(*, menu: str, button: str, permission: str) -> Callable[[Action], Action]:
    def describe(method: Action) -> Action:
        vars(method)["button"] = button
        admin.action(description=menu, permissions=[permission])(method)
        return method

    return describe


def report(*, menu: str, button: str, permission: str) -> Callable[[View], View]:
    """Make an action of a method that changes nothing and gives a page."""

    def wrap(page: View) -> View:
        @action(menu=menu, button=button, permission=permission)
        def run(self: ServiceAdmin, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse:
            return _to_page(self, request, page.__name__, selection(queryset))

        vars(run)["page"] = page
        return run

    return wrap


def confirmed(
    *,
    menu: str,
    button: str,
    warning: str,
    done: str,
    permission: str = "change",
    remark: Callable[[Any], str] = lambda row: "",
    form: type[forms.Form] = forms.Form,
) -> Callable[[Callable[..., Said]], View]:
    """Make an action of a method that changes one object. It asks first, and keeps history.

    The method takes the fields of `form`, and gives what it did, or None if that was so already.
    `remark` says what else the action would do to one row.
    """

    def wrap(change: Callable[..., Said]) -> View:
        def ask(self: ServiceAdmin, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse:
            rows = selection(queryset)
            context = self.page_context(
                request,
                button,
                action=change.__name__,
                rows=[(row, remark(row)) for row in rows],
                warning=warning,
                form=form(request.POST or None),
                from_page=_is_from_page(request),
                target=_list_address(self, request),
                back=way_back(self, request, rows),
            )
            return TemplateResponse(request, "admin/confirm.html", context)

        @action(menu=menu, button=button, permission=permission)
        def run(self: ServiceAdmin, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse:
            rows, answers = selection(queryset), form(request.POST)
            if "confirmed" not in request.POST:
                return _to_page(self, request, change.__name__, rows)
            if not answers.is_valid():
                return ask(self, request, queryset)
            one = partial(change, self, request, **answers.cleaned_data)
            if count := sum(_attempt(request, row, one) for row in rows):
                messages.success(request, f"{done}: {count} {model_ngettext(self.opts, count)}.")
            return HttpResponseRedirect(way_back(self, request, rows))

        vars(run)["page"] = ask
        return run

    return wrap


def selection(queryset: QuerySet[Any]) -> list[Any]:
    rows = list(queryset[: MOST_SELECTED + 1])
    if not 0 < len(rows) <= MOST_SELECTED:
        raise Problem("invalid", f"Select from 1 to {MOST_SELECTED} at a time.")
    return rows


def way_back(pages: ServiceAdmin, request: HttpRequest, rows: list[Any]) -> str:
    to_its_page = _is_from_page(request) and pages.model.objects.filter(pk=rows[0].pk).exists()
    return page_of(rows[0]) if to_its_page else _list_address(pages, request)


def _is_from_page(request: HttpRequest) -> bool:
    return "from_page" in (request.POST or request.GET)


def _list_address(pages: ServiceAdmin, request: HttpRequest) -> str:
    """With the filters that the list had."""
    filters = request.GET.urlencode() if request.POST else request.GET.get("list", "")
    return f"{pages.address('changelist')}?{filters}".removesuffix("?")


def _to_page(pages: ServiceAdmin, request: HttpRequest, name: str, rows: list[Any]) -> HttpResponse:
    # 200 ids without hyphens stay under the 8 KB that a proxy allows an address.
    query = {"ids": ".".join(row.pk.hex for row in rows)}
    if "from_page" in request.POST:
        query["from_page"] = "1"
    elif request.GET:
        query["list"] = request.GET.urlencode()
    return HttpResponseRedirect(f"{pages.address('action', name)}?{urlencode(query)}")


def _attempt(request: HttpRequest, row: Any, change: Callable[[Any], Said]) -> bool:
    """Each object has its own transaction, so one refusal does not hold up the rest."""
    try:
        with write_transaction():
            note(request, row, said := change(row))
    except APIException as refusal:
        messages.error(request, f"{row}: {reason(refusal)}")
        return False
    if not said:
        messages.info(request, f"{row}: That is already so.")
    return bool(said)
