from collections.abc import Iterable, Iterator
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from clubs.admin.fields import NameField, PlayerChoices, PlayerField
from clubs.admin.members import BansInline, MembersInline, apply_bans, apply_members
from clubs.models import Club
from clubs.services import clubs
from clubs.services.accounts import lock_player
from common.admin.actions import confirmed
from common.admin.base import ServiceAdmin
from common.admin.filters import FixedFilter
from common.problems import Problem


class NewClubForm(forms.ModelForm):  # type: ignore[type-arg]
    name = NameField()
    owner = PlayerField()


class ClubForm(forms.ModelForm):  # type: ignore[type-arg]
    name = NameField(show_hidden_initial=True)
    newcomer = PlayerField(required=False, label="Add a member")


class ArchiveFilter(FixedFilter):
    title = parameter_name = "state"
    options = {
        "open": ("Open", Q(archived_at=None)),
        "archived": ("Archived", ~Q(archived_at=None)),
    }


@admin.register(Club)
class ClubAdmin(ServiceAdmin):
    list_display = ("name", "members", "is_open", "created_at")
    list_filter = (ArchiveFilter,)
    lookups = ("state",)
    search_fields = ("name",)
    id_fields = ("id",)
    search_help_text = "A club's name or id."
    actions = ("renew_join_code", "archive")
    readonly_fields = ("id", "join_code", "created_at", "archived_at", "activity")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Club]:
        rows: QuerySet[Club] = super().get_queryset(request)
        return rows.annotate(member_count=Count("memberships"))

    def get_ordering(self, request: HttpRequest) -> Any:
        return (Lower("name"),)

    def get_urls(self) -> list[URLPattern]:
        choices = self.admin_site.admin_view(PlayerChoices.as_view(admin_site=self.admin_site))
        return [path("players/", choices, name="clubs_club_players"), *super().get_urls()]

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **more: Any
    ) -> Any:
        return super().get_form(request, obj, change, form=ClubForm if obj else NewClubForm, **more)

    def get_fields(self, request: HttpRequest, obj: Club | None = None) -> Any:
        if obj is None:
            return ("name", "owner")
        if self.has_change_permission(request, obj):
            return ("name", "join_code", "id", "created_at", "activity", "newcomer")
        # The code is the way into the club, so it is not for those who may only look.
        return (
            "name",
            "id",
            "created_at",
            *(["archived_at"] if obj.archived_at else []),
            "activity",
        )

    def get_inlines(self, request: HttpRequest, obj: Club | None) -> Any:
        return (MembersInline, BansInline) if obj else ()

    def has_change_permission(self, request: HttpRequest, obj: Club | None = None) -> bool:
        # A page that was open as the club was archived gets the service's refusal, not a 403.
        closed = obj is not None and obj.archived_at is not None and request.method != "POST"
        return super().has_change_permission(request) and not closed

    def buttons(self, request: HttpRequest, obj: Club) -> Iterable[str]:
        return () if obj.archived_at else self.actions

    def apply(self, request: HttpRequest, form: Any, formsets: Any) -> Iterator[str]:
        club, asked = form.instance, form.cleaned_data
        if club._state.adding:
            club.pk = clubs.found_club(founder=asked["owner"], name=asked["name"]).club_id
            yield f"Founded for player {asked['owner'].pk}."
            return
        _require_open(club)
        members, bans = formsets
        if newcomer := asked["newcomer"]:
            lock_player(newcomer)  # a player is always locked before a club
        yield from apply_bans(bans)
        if newcomer:
            clubs.add_member(club_id=club.pk, player=newcomer)
            yield f"Added player {newcomer.pk}."
        if "name" in form.changed_data:
            clubs.rename_club(club_id=club.pk, name=asked["name"], by=None)
            yield f"Renamed to {asked['name']}."
        yield from apply_members(members)

    @admin.display(ordering="member_count")
    def members(self, club: Any) -> int:
        return int(club.member_count)

    @admin.display(boolean=True, description="Open", ordering="archived_at")
    def is_open(self, club: Club) -> bool:
        return club.archived_at is None

    def activity(self, club: Club) -> str:
        return format_html(
            '<a href="{0}?club={2}">Games</a> · <a href="{1}?club={2}">Invites</a>',
            reverse("admin:games_game_changelist"),
            reverse("admin:games_invite_changelist"),
            club.pk,
        )

    @confirmed(
        menu="Give selected clubs a new join code",
        button="New join code",
        warning="The old code stops working. Members stay.",
        done="Given a new join code",
    )
    def renew_join_code(self, request: HttpRequest, club: Club) -> None:
        _require_open(club)
        clubs.renew_join_code(club_id=club.pk, by=None)

    @confirmed(
        menu="Archive selected clubs",
        button="Archive",
        warning="The club closes for good: nobody can join it, see it or open a table in it. "
        "Its games are kept, and those in play go on.",
        done="Archived",
    )
    def archive(self, request: HttpRequest, club: Club) -> None:
        _require_open(club)
        clubs.archive_club(club_id=club.pk)


def _require_open(club: Club) -> None:
    if club.archived_at:
        raise Problem("forbidden", "The club is archived.")
