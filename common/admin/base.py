"""What every list and form shares: an allow-list of lookups, and refusals shown as messages."""

import re
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import DataError
from django.db.models import Model, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import URLPattern, path
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe
from rest_framework.exceptions import APIException

from common import history
from common.admin.charts import Chart
from common.admin.links import address_of, pages_for
from common.admin.parts import Figure, Panel
from common.admin.search import is_players_id, named
from common.db import write_transaction

#: An id or the start of one, perhaps within a pasted address.
_ID = re.compile(r"\b[0-9a-f]{8}[0-9a-f-]*", re.ASCII | re.IGNORECASE)
_TAG = re.compile(r"#([0-9a-f]{4})\b", re.ASCII | re.IGNORECASE)
_LONGEST_SEARCH = 200
#: In place of a value that is null.
NOTHING = "\N{EN DASH}"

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

    #: Its place in the header, from 1. With none it is under "More".
    in_menu = 0

    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False

    def figures(self, request: HttpRequest) -> Iterable[Figure]:
        """For the first page. This and the next three are asked only if the reader may see it."""
        return ()

    def trends(self, request: HttpRequest) -> Iterable[Chart]:
        """For the first page."""
        return ()

    def panels(self, request: HttpRequest, subject: Model) -> Iterable[Panel]:
        """For the page of any other thing."""
        return ()

    def leads_to(self, model: type[Model], term: str) -> Q:
        """The rows of another list that a search there should find through these."""
        return Q()

    def get_empty_value_display(self) -> SafeString:
        return SafeString(NOTHING)

    def address(self, page: str, *args: object, **query: Any) -> str:
        return address_of(self.model, page, *args, **query)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        title = str(self.opts.verbose_name_plural).capitalize()
        return super().changelist_view(request, {"title": title})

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
        if not term.strip():
            return queryset, False
        players = [each for each in self.id_fields if is_players_id(self.model, each)]
        found = named(queryset, self.search_fields, _TAG.sub(" ", term) if players else term)
        for tag in _TAG.findall(term)[:4] if players else ():
            found = found.filter(pk__in=self._having(_starting(players, tag)))
        others = [pages.leads_to(self.model, term) for pages in pages_for(request)]
        if match := _ID.search(term):
            others.append(_starting(self.id_fields, str(as_id(match[0]) or match[0])))
        if _TAG.fullmatch(f"#{term.strip()}"):
            others.append(_starting(players, term.strip()))
        if also := Q(*filter(None, others), _connector=Q.OR):
            found = queryset.filter(Q(pk__in=found.values("pk")) | Q(pk__in=self._having(also)))
        return found, False

    def _having(self, condition: Q) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.model._default_manager.filter(condition).values("pk")
        return rows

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

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        """Django would write every column of the row. `apply` asks the services instead."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        form.applied = history.together(self.apply(request, form, formsets))
        vars(request)["already_so"] = form.applied is None

    def message_user(self, request: HttpRequest, message: Any, *args: Any, **kwargs: Any) -> None:
        if getattr(request, "already_so", False):
            messages.info(request, "Nothing was changed. That is already so.")
        else:
            super().message_user(request, message, *args, **kwargs)

    def apply(self, request: HttpRequest, form: Any, formsets: Any) -> Iterable[Said]:
        """Make a valid form's changes, and give the history of each."""
        return ()

    def construct_change_message(self, request: HttpRequest, form: Any, *more: Any) -> Any:
        return form.applied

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
            panels = (each for pages in pages_for(request) for each in pages.panels(request, obj))
            context["panels"] = sorted(panels, key=attrgetter("place"))
        context["show_save_and_add_another"] = False
        return super().render_change_form(request, context, *args, **kwargs)

    def page_context(self, request: HttpRequest, title: str, **more: Any) -> dict[str, Any]:
        """For a page that extends `admin/page.html`."""
        return {**self.admin_site.each_context(request), "opts": self.opts, "title": title, **more}


def column(
    description: str, path: str, show: Callable[[Any], Any] = str, ordering: str | None = None
) -> Callable[[Any, Any], Any]:
    """A cell that gives a row's attribute to `show`, or a dash if that is null."""

    @admin.display(description=description, ordering=ordering)
    def cell(pages: object, row: Model) -> Any:
        value = attrgetter(path)(row)
        return NOTHING if value is None else show(value)

    return cell


def _starting(fields: Iterable[str], start: str) -> Q:
    return Q(*((f"{field}__istartswith", start) for field in fields), _connector=Q.OR)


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
