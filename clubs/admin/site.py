"""The site: its name, its menu, its first page, and who reads each page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.text import capfirst

from clubs.admin.signing_in import LoginForm, change_own_password, with_429
from common.admin.first_page import first_page, menu_place
from common.admin.links import READER, address_of, pages_for


def _is_staff(request: HttpRequest) -> bool:
    user: Any = request.user
    return bool(user.is_active and user.is_staff and not user.suspended)


def _for_its_reader(admin_view: Callable[..., Any]) -> Callable[..., Any]:
    """Every page is made knowing who reads it, and a refusal is a page of the site too."""

    def guard(view: Callable[..., Any], cacheable: bool = False) -> Any:
        @wraps(view)
        def read(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            reader = READER.set(request)
            try:
                answer = view(request, *args, **kwargs)
                return answer.render() if isinstance(answer, TemplateResponse) else answer
            except PermissionDenied:
                context = site.each_context(request) | {"title": "Not allowed"}
                return TemplateResponse(request, "admin/forbidden.html", context, status=403)
            finally:
                READER.reset(reader)

        return admin_view(read, cacheable)

    return guard


def _index(request: HttpRequest, extra_context: Any = None) -> HttpResponse:
    context = site.each_context(request) | first_page(request) | {"title": "Overview"}
    return TemplateResponse(request, "admin/first_page.html", context)


def _each_context(request: HttpRequest) -> dict[str, Any]:
    readable = sorted(pages_for(request), key=menu_place) if _is_staff(request) else []
    menus: dict[str, list[Any]] = {"sections": [], "more_sections": []}
    for pages in readable:
        name, address = (
            capfirst(pages.opts.verbose_name_plural),
            address_of(pages.model, "changelist"),
        )
        menus["sections" if pages.in_menu else "more_sections"].append((name, address))
    return admin.AdminSite.each_context(site, request) | menus


site: Any = admin.site
site.admin_view = _for_its_reader(site.admin_view)
site.index, site.each_context = _index, _each_context
site.has_permission = _is_staff
site.site_header = site.site_title = "Spades admin"
site.enable_nav_sidebar = False  # the sections fit in the header, and the lists need the width
site.disable_action("delete_selected")
site.login_form = LoginForm
site.login = with_429(site.login)
site.password_change = with_429(change_own_password)
