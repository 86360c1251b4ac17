"""A club's members and bans, edited on the club's page."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import admin
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.db.models.functions import Coalesce, Lower
from django.forms.models import BaseInlineFormSet
from django.http import HttpRequest, QueryDict
from rest_framework.exceptions import APIException

from clubs.admin.marks import marked
from clubs.membership import clubs
from clubs.models import Ban, Membership, Player, Role
from common.admin.base import Said, column, nobody, reason, refusal_of
from common.admin.parts import day
from common.problems import Problem

#: A page of members and a page of bans together stay under Django's 1,000 fields a form.
ROWS_A_PAGE = 100


class PagedRows(BaseInlineFormSet):  # type: ignore[type-arg]
    """Shows a page of the rows, and takes back exactly the rows that were shown."""

    request: HttpRequest

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if refusal_of(self.request):
            self.data = self._without_rows_gone()

    def _without_rows_gone(self) -> QueryDict:
        """What was sent for the rows that are still there, numbered afresh."""
        assert self.queryset is not None
        present = {str(pk) for pk in self.queryset.values_list("pk", flat=True)}
        sent = (f"{self.prefix}-{index}-" for index in range(ROWS_A_PAGE))
        kept = [row for row in sent if self.data.get(f"{row}id") in present]
        data = QueryDict(mutable=True)
        for index, row in enumerate(kept):
            for name, value in self.data.items():
                if row in name:
                    data[name.replace(row, f"{self.prefix}-{index}-")] = value
        for count in ("TOTAL_FORMS", "INITIAL_FORMS"):
            data[f"{self.prefix}-{count}"] = str(len(kept))
        return data

    @cached_property
    def page(self) -> "Page[Any]":
        assert self.queryset is not None
        number = self.request.GET.get(str(self.prefix))
        return Paginator(self.queryset, ROWS_A_PAGE).get_page(number)

    def get_queryset(self) -> Any:
        return self._rows

    @cached_property
    def _rows(self) -> list[Any]:
        if not self.is_bound:
            return list(self.page)
        assert self.queryset is not None
        present = {str(row.pk): row for row in self.queryset}
        shown = range(min(self.initial_form_count(), ROWS_A_PAGE + 1))
        ids = [self.data.get(f"{self.prefix}-{index}-id", "") for index in shown]
        if self.total_form_count() != len(ids) or not present.keys() >= set(ids):
            raise Problem(
                "not_found", "The club's members changed while the page was open. Save again."
            )
        return [present[each] for each in ids]

    def full_clean(self) -> None:
        self.get_queryset()
        super().full_clean()


class MemberForm(forms.ModelForm):  # type: ignore[type-arg]
    # With the role as shown, so that a page left open does not undo somebody else's change.
    role = forms.ChoiceField(choices=Role.choices, show_hidden_initial=True)
    remove = forms.BooleanField(required=False)
    ban = forms.BooleanField(required=False, label="Remove and ban")


class BanForm(forms.ModelForm):  # type: ignore[type-arg]
    lift = forms.BooleanField(required=False, label="Lift the ban")


class PlayersInline(admin.TabularInline):  # type: ignore[type-arg]
    template = "admin/clubs/club/rows.html"
    formset = PagedRows
    extra = 0
    can_delete = False
    has_add_permission = has_delete_permission = nobody
    #: The form's own fields, which somebody who may only look is not shown.
    ticks: tuple[str, ...]

    name = column("Player", "player", marked)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows: QuerySet[Any] = super().get_queryset(request).select_related("player")
        return rows.order_by(Lower("player__display_name"), "pk")

    def get_formset(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        formset: Any = super().get_formset(request, obj, **kwargs)
        formset.request = request
        return formset

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        editable = self.has_change_permission(request, obj)
        return (*super().get_fields(request, obj), *(self.ticks if editable else ()))

    # The club's permissions cover its members and bans.
    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.admin_site.get_model_admin(self.parent_model).has_view_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        club_admin = self.admin_site.get_model_admin(self.parent_model)
        return club_admin.has_change_permission(request, obj)

    def username(self, row: Membership | Ban) -> str:
        return row.player.username or ("(guest)" if row.player.guest else "(none)")


class MembersInline(PlayersInline):
    model = Membership
    form = MemberForm
    verbose_name_plural = "Members"
    fields = ("name", "username", "last_visit", "joined", "role")
    readonly_fields = ("name", "username", "last_visit", "joined")
    ticks = ("remove", "ban")

    joined = column("Joined", "joined_at", day)
    last_visit = column("Last visit", "last_visit", day)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return by_last_visit(super().get_queryset(request))


class BansInline(PlayersInline):
    model = Ban
    form = BanForm
    fields = readonly_fields = ("name", "username", "created_at")
    ticks = ("lift",)


def by_last_visit(members: QuerySet[Membership]) -> QuerySet[Any]:
    """The latest first."""
    visits = members.annotate(last_visit=Coalesce("player__seen_at", "player__created_at"))
    return visits.order_by("-last_visit", "pk")


def apply_members(rows: PagedRows) -> Iterator[Said]:
    """In an order that lets one save hand the club from its only owner to another."""
    for form in sorted((form for form in rows if form.has_changed()), key=_place_in_line):
        member = form.instance
        try:
            yield _apply_member(member, form.cleaned_data, form.initial["role"])
        except APIException as refusal:
            raise Problem("invalid", f"{member.player}: {reason(refusal)}") from None


def apply_bans(rows: PagedRows) -> Iterator[str]:
    for form in rows:
        if form.cleaned_data.get("lift"):
            ban = form.instance
            clubs.lift_ban(club_id=ban.club_id, player_id=ban.player_id, by=None)
            yield f"Lifted the ban on player {ban.player_id}."


def fate_of_clubs(player: Player) -> str:
    """What erasing this player would do to the clubs that they own."""
    fates = []
    for place in player.memberships.current().filter(role=Role.OWNER).select_related("club"):
        others = place.club.memberships.exclude(pk=place.pk)
        if (heir := others.order_by("joined_at", "pk").first()) is None:
            fates.append(f"{place.club} has no other member, and will be archived.")
        elif not others.filter(role=Role.OWNER).exists():
            fates.append(f"{place.club} will pass to {heir.player}.")
    return " ".join(fates)


def _apply_member(member: Membership, asked: dict[str, Any], role_before: str) -> Said:
    club_id, player_id = member.club_id, member.player_id
    if asked["remove"] or asked["ban"]:
        clubs.remove_member(club_id=club_id, player_id=player_id, by=None, ban=asked["ban"])
        return f"{'Banned' if asked['ban'] else 'Removed'} player {player_id}."
    clubs.change_role(club_id=club_id, player_id=player_id, role=asked["role"], by=None)
    if asked["role"] == role_before:
        return None
    return f"Changed player {player_id} from {role_before} to {asked['role']}."


def _place_in_line(form: Any) -> int:
    """New owners first, and present owners last."""
    asked = form.cleaned_data
    if asked["role"] == Role.OWNER and not (asked["remove"] or asked["ban"]):
        return 0
    return 2 if form.initial["role"] == Role.OWNER else 1
