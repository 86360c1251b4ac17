"""Links between pages. One that its reader may not open is shown as plain words."""

from contextvars import ContextVar
from typing import Any

from django.apps import apps
from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

#: Set while an admin page is made. A list's cells are not given the request.
READER: ContextVar[HttpRequest] = ContextVar("reader")


def all_pages() -> list[Any]:
    """Every registered `ModelAdmin`."""
    return [*map(admin.site.get_model_admin, filter(admin.site.is_registered, apps.get_models()))]


def pages_for(request: HttpRequest) -> list[Any]:
    """Those that this member of staff may see."""
    return [pages for pages in all_pages() if pages.has_view_permission(request)]


def may_open(model: type[Model]) -> bool:
    return admin.site.get_model_admin(model).has_view_permission(READER.get())


def address_of(model: type[Model], page: str, *args: object, **query: Any) -> str:
    name = f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}"
    return reverse(name, args=args, query=query)


def page_of(obj: Model) -> str:
    return address_of(type(obj), "change", obj.pk)


def link(model: type[Model], words: object, page: str, *args: object, **query: Any) -> SafeString:
    if not may_open(model):
        return format_html("{}", words)
    return format_html('<a href="{}">{}</a>', address_of(model, page, *args, **query), words)


def link_to(obj: Model, words: object = None) -> SafeString:
    return link(type(obj), words or obj, "change", obj.pk)


def link_to_list(model: type[Model], words: object, **query: Any) -> SafeString:
    return link(model, words, "changelist", **query)


def link_to_action(obj: Model, name: str) -> SafeString | str:
    """To an action's confirmation, from another thing's page. Nothing if it is not allowed."""
    pages = admin.site.get_model_admin(type(obj))
    if not (may_open(type(obj)) and name in pages.get_actions(READER.get())):
        return ""
    return link(type(obj), getattr(pages, name).button, "action", name, ids=obj.pk, from_page=1)
