"""History, with names looked up as it is shown: one object's, and the list of all staff actions."""

import re
from collections.abc import Iterable, Iterator, Mapping
from operator import itemgetter
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import get_content_type_for_model
from django.contrib.admin.views.main import ChangeList
from django.contrib.contenttypes.models import ContentType
from django.core.paginator import Paginator
from django.db.models import CharField, Model, Q, QuerySet, TextField, Value
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.html import format_html, format_html_join
from django.utils.text import capfirst

from clubs.admin.fields import staff_member
from clubs.admin.marks import marked
from clubs.models import Club, Player, Report, StaffAction
from common import history
from common.admin.base import GuardedAdmin, nobody
from common.admin.filters import FixedFilter
from common.admin.links import all_pages, link_to, may_open
from common.admin.parts import ROWS, Panel, day
from common.models import HistoryEntry

ENTRIES_A_PAGE = 100
#: In a player's history, before the id of the report that a change answered.
ON_REPORT = ", on report "
#: A player by id. What is in quotes is a club's name, which stays text whatever it holds.
_MENTION = re.compile(r"“.*”|player ([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")


_SANCTIONS = "Suspen|eactivated|Name (reset|locked|unlocked)"
#: Of the players whom a search matches, how many are looked for.
_NAMESAKES = 50


class NamedHistory(GuardedAdmin):
    def history_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        page = super().history_view(request, object_id, extra_context)
        if isinstance(page, TemplateResponse) and page.context_data:
            entries = Paginator(_entries(request, page.context_data["object"]), ENTRIES_A_PAGE)
            shown = entries.get_page(request.GET.get("p"))
            page.context_data |= {"page": shown, "entries": _with_names(list(shown))}
        return page


def _entries(request: HttpRequest, obj: Model) -> QuerySet[Any]:
    """When, who, what, its details, the key and whether as staff, oldest first."""
    logged = history.of(type(obj), [obj.pk]).exclude(_of_own_reports(request))
    rows: QuerySet[Any] = logged.values_list(
        "action_time", "user", "change_message", "details", "key_name", Value(True), "id"
    )
    if isinstance(obj, Club):
        nothing = (Value("", TextField()), Value("", CharField()), Value(False))
        rows = rows.union(obj.changes.values_list("at", "by", "words", *nothing, "id"), all=True)
    return rows.order_by("action_time", "id")


def _of_own_reports(request: HttpRequest) -> Q:
    """The entries that would tell a member of staff of a report about themselves."""
    reader = staff_member(request)
    reports = [str(pk) for pk in reader.reports.values_list("pk", flat=True)]
    on_them = Q(content_type=get_content_type_for_model(Report), object_id__in=reports)
    sanctions = Q(content_type=get_content_type_for_model(reader), object_id=reader.pk)
    return on_them | (sanctions & Q(change_message__contains=ON_REPORT))


def _with_names(rows: list[Any]) -> list[tuple[Any, str, str]]:
    players = _players((row[2] for row in rows), (row[1] for row in rows))

    def who(player_id: object, key: str, staff: bool) -> str:
        if (player := players.get(str(player_id))) is None:
            return _key_name(key) if key else "Automatic"
        return _staff_name(player) if staff else format_html("{} (member)", link_to(player))

    return [
        (at, who(by, key, staff), _in_words(words, details, players))
        for at, by, words, details, key, staff, _ in rows
    ]


def _players(texts: Iterable[str], more: Iterable[Any] = ()) -> dict[str, Player]:
    ids = {*more, *(each for text in texts for each in _MENTION.findall(text))} - {"", None}
    return {str(player.pk): player for player in Player.objects.filter(pk__in=ids)}


def _in_words(text: str, details: str, players: Mapping[str, Player]) -> str:
    pieces, end = [], 0
    for mention in _MENTION.finditer(text):
        if player := players.get(mention[1]):
            pieces.append((text[end : mention.start()], link_to(player)))
            end = mention.end()
    return format_html_join("", "{}{}", [*pieces, (text[end:], details and f" {details}")])


def last_to_change(obj: Model) -> str | None:
    last = history.of(type(obj), [obj.pk]).select_related("user").order_by("action_time").last()
    return _who(last) if last else None


def _who(entry: HistoryEntry) -> str:
    return _staff_name(entry.user) if entry.user else _key_name(entry.key_name)


def _staff_name(player: Player) -> str:
    return player.username or str(player)


def _key_name(name: str) -> str:
    return f"{name} (key)"


def _visible_kinds(request: HttpRequest) -> list[ContentType]:
    """A member of staff sees what was done to the things that they may see."""
    models = [
        pages.model
        for pages in all_pages()
        if pages.model is not StaffAction and pages.has_view_or_change_permission(request)
    ]
    return list(ContentType.objects.get_for_models(*models).values())


class KindFilter(FixedFilter):
    title = parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        self.options = {
            kind.model: (str(capfirst(kind.name)), Q(content_type=kind))
            for kind in _visible_kinds(request)
        }
        return super().lookups(request, model_admin)


@admin.register(StaffAction)
class StaffActionAdmin(GuardedAdmin):
    list_display = ("action_time", "who", "subject", "change")
    list_display_links = None
    list_filter = (KindFilter, "action_time")
    lookups = ("kind", "key_name", "action_time__gte", "action_time__lt")
    search_fields = (
        *("user__username", "user__display_name", "key_name"),
        *("object_repr", "change_message", "details"),
    )
    id_fields = ("object_id", "user__id")
    search_help_text = "A player, a member of staff, a key, a club, words of the change, or an id."
    ordering = ("-action_time", "-id")
    has_add_permission = has_change_permission = has_delete_permission = nobody

    def has_module_permission(self, request: HttpRequest) -> bool:
        return bool(_visible_kinds(request))

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is None and self.has_module_permission(request)

    def get_queryset(self, request: HttpRequest) -> QuerySet[StaffAction]:
        rows: QuerySet[StaffAction] = super().get_queryset(request)
        rows = rows.filter(content_type__in=_visible_kinds(request))
        return rows.exclude(_of_own_reports(request)).select_related("user")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        """An entry holds a player by id, so their name is looked up first."""
        found, _ = super().get_search_results(request, queryset, search_term)
        if search_term.strip():
            players = self.admin_site.get_model_admin(Player)
            rows = Player.objects.order_by("-created_at")
            rows = (
                players.get_search_results(request, rows, search_term)[0]
                if may_open(Player)
                else rows.none()
            )
            ids = [str(pk) for pk in rows.values_list("pk", flat=True)[:_NAMESAKES]]
            about = Q(
                *(("change_message__contains", pk) for pk in ids),
                object_id__in=ids,
                _connector=Q.OR,
            )
            found = queryset.filter(Q(pk__in=found.values("pk")) | about)
        return found, False

    def panels(self, request: HttpRequest, subject: Model) -> Iterator[Panel]:
        if isinstance(subject, Player):
            entries = history.of(Player, [subject.pk]).exclude(_of_own_reports(request))
            entries = entries.filter(change_message__regex=_SANCTIONS).select_related("user")
            rows = [
                (each.action_time, self.who(each), f"{each.change_message} {each.details}")
                for each in entries.order_by("-action_time")[:ROWS]
            ]
            rows += [
                (ban.created_at, "", format_html("Banned from {}.", marked(ban.club)))
                for ban in subject.bans.select_related("club")
            ]
            rows.sort(key=itemgetter(0), reverse=True)
            yield Panel(
                20, "Sanctions", [(day(at), *rest) for at, *rest in rows], ("When", "By", "What")
            )

    def get_changelist_instance(self, request: HttpRequest) -> ChangeList:
        listing = super().get_changelist_instance(request)
        rows = listing.result_list
        players = _players(row.change_message for row in rows)
        for kind in _visible_kinds(request):
            its = [row for row in rows if row.content_type_id == kind.pk]
            pages = self.admin_site.get_model_admin(kind.model_class())  # type: ignore[arg-type]
            found = pages.get_queryset(request).filter(pk__in={row.object_id for row in its})
            objects = {str(obj.pk): obj for obj in found}
            for row in its:
                row.obj, row.players = objects.get(row.object_id), players
        return listing

    def who(self, row: Any) -> str:
        return _who(row)

    @admin.display(description="To")
    def subject(self, row: Any) -> str:
        if isinstance(row.obj, Player | Club):
            return marked(row.obj)
        return link_to(row.obj) if row.obj else f"{row.object_repr} (deleted)"

    def change(self, row: Any) -> str:
        return _in_words(row.change_message, row.details, row.players)
