"""What every list and form shares: an allow-list of lookups, and refusals shown as messages."""

import re
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.apps import apps
from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import DataError
from django.db.models import Model, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe
from rest_framework.exceptions import APIException

from common import history
from common.admin.search import named
from common.db import write_transaction

#: An id or the start of one, perhaps within a pasted address.
_ID = re.compile(r"\b[0-9a-f]{8}[0-9a-f-]*", re.ASCII | re.IGNORECASE)
_LONGEST_SEARCH = 200

#: An entry for the history, or only its words, or nothing if nothing changed.
Said = history.Change | str | None


def nobody(pages: object, request: HttpRequest, obj: Any = None) -> bool:
    """This and `superusers` stand for any `has_..._permission` method."""
    return False


def superusers(pages: object, request: HttpRequest, obj: Any = None) -> bool:
    return request.user.is_superuser


class GuardedAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    #: The only lookups that a list's URL may hold. Django alone would allow any column, and
    #: `?snapshot__contains=` reads hidden cards as surely as a page that showed them.
    lookups: tuple[str, ...] = ()
    #: Where an id in the search box is looked for.
    id_fields: tuple[str, ...] = ()

    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup in self.lookups and "\0" not in value

    def to_field_allowed(self, request: HttpRequest, to_field: str) -> bool:
        return to_field == "id"

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        try:
            return super().get_changelist_instance(request)
        except (ValueError, OverflowError, DataError) as error:  # such as a date off the calendar
            raise IncorrectLookupParameters(error) from None

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        term = search_term.replace("\0", "")[:_LONGEST_SEARCH]
        found = named(queryset, self.search_fields, term)
        if self.id_fields and (match := _ID.search(term)):
            start = str(as_id(match[0]) or match[0])
            by_id = [(f"{field}__istartswith", start) for field in self.id_fields]
            known = queryset.filter(Q(*by_id, _connector=Q.OR))
            found = queryset.filter(Q(pk__in=found.values("pk")) | Q(pk__in=known.values("pk")))
        return found, False

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST":
            try:
                with write_transaction():
                    return super().changeform_view(request, *args, **kwargs)
            except APIException as refusal:
                # All is rolled back. The second pass shows the form as it was sent, with this.
                vars(request)["refusal"] = refusal
        return super().changeform_view(request, *args, **kwargs)

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **more: Any
    ) -> Any:
        form: Any = super().get_form(request, obj, change, **more)
        if (refusal := refusal_of(request)) is None:
            return form
        error = ValidationError(f"Nothing was saved. {reason(refusal)}")

        class Refused(form):  # type: ignore[misc]
            def clean(self) -> None:
                super().clean()
                raise error

        return Refused

    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        note(request, obj, message)

    log_change = log_addition

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        for obj in queryset:
            note(request, obj, "Deleted.")

    def response_action(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().response_action(request, *args, **kwargs)
        except ValidationError:
            messages.error(request, "The selection holds something that is not an id.")
        except APIException as refusal:
            messages.error(request, reason(refusal))
        return HttpResponseRedirect(request.get_full_path())


class ServiceAdmin(GuardedAdmin):
    """For rows that only the services write, and that nobody deletes."""

    change_form_template = "admin/with_buttons.html"
    has_delete_permission = nobody

    def buttons(self, request: HttpRequest, obj: Any) -> Iterable[str]:
        """The actions that this object's own page offers, if the user may take them."""
        return ()

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_safe(self.action_page))
        name = f"{self.opts.app_label}_{self.opts.model_name}_action"
        return [path("action/<slug:name>/", view, name=name), *super().get_urls()]

    def action_page(self, request: HttpRequest, name: str) -> HttpResponse:
        """An action's question or report. It has an address, so that Back and Reload work."""
        if name not in self.get_actions(request):
            raise PermissionDenied
        if not hasattr(getattr(self, name), "page"):
            raise Http404
        ids = filter(None, map(as_id, request.GET.get("ids", "").split(".")))
        rows = self.get_queryset(request).filter(pk__in=list(ids))
        try:
            page: HttpResponse = getattr(self, name).page(self, request, rows)
        except APIException as refusal:
            messages.error(request, reason(refusal))
            return HttpResponseRedirect(self.address("changelist"))
        return page

    def address(self, page: str, *args: object) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_{page}", args=args)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        """Django would write every column of the row. `apply` asks the services instead."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        form.applied = history.together(self.apply(request, form, formsets))

    def apply(self, request: HttpRequest, form: Any, formsets: Any) -> Iterable[Said]:
        """Make a valid form's changes, and give the history of each."""
        return ()

    def construct_change_message(self, request: HttpRequest, form: Any, *more: Any) -> Any:
        return form.applied

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        title = str(self.opts.verbose_name_plural).capitalize()
        return super().changelist_view(request, {"title": title})

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if obj := context["original"]:
            allowed = self.get_actions(request)
            context["title"], context["subtitle"] = str(obj), None
            context["buttons"] = {
                name: getattr(self, name).button
                for name in self.buttons(request, obj)
                if name in allowed
            }
        context["show_save_and_add_another"] = False
        return super().render_change_form(request, context, *args, **kwargs)

    def page_context(self, request: HttpRequest, title: str, **more: Any) -> dict[str, Any]:
        """For a page that extends `admin/page.html`."""
        return {**self.admin_site.each_context(request), "opts": self.opts, "title": title, **more}


def column(
    description: str, path: str, show: Callable[[Any], Any] = str, ordering: str | None = None
) -> Callable[[Any, Any], Any]:
    """A cell that gives a row's attribute to `show`, and is empty if that is null."""

    @admin.display(description=description, ordering=ordering)
    def cell(pages: object, row: Model) -> Any:
        value = attrgetter(path)(row)
        return None if value is None else show(value)

    return cell


def note(request: HttpRequest, obj: Model, said: Said) -> None:
    history.record(request.user, obj, history.together([said]))


def refusal_of(request: HttpRequest) -> APIException | None:
    """Why this request's save was refused, while its form is being shown again."""
    return getattr(request, "refusal", None)


def reason(refusal: APIException) -> str:
    detail: Any = refusal.detail
    if isinstance(detail, dict):
        return " ".join(str(line) for lines in detail.values() for line in lines)
    return " ".join(detail) if isinstance(detail, list) else str(detail)


def as_id(text: str) -> UUID | None:
    try:
        return UUID(text)
    except ValueError:
        return None


def short_id(obj: Model) -> str:
    return str(obj.pk)[:8]


def page_of(obj: Model) -> str:
    return reverse(f"admin:{obj._meta.app_label}_{obj._meta.model_name}_change", args=[obj.pk])


def link_to(obj: Model) -> SafeString:
    return format_html('<a href="{}">{}</a>', page_of(obj), obj)


def all_pages() -> list[Any]:
    """Every registered `ModelAdmin`."""
    return [*map(admin.site.get_model_admin, filter(admin.site.is_registered, apps.get_models()))]
