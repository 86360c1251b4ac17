from collections.abc import Iterable, Iterator
from typing import Any
from uuid import uuid4

from django import forms
from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest
from django.urls import URLPattern, path

from clubs.accounts.accounts import lock_player
from clubs.admin.fields import NameField, PlayerChoices, PlayerField
from clubs.admin.history import NamedHistory
from clubs.admin.marks import marked
from clubs.membership import clubs
from clubs.membership.admin import reopening, spreadsheet
from clubs.membership.admin.members import BansInline, MembersInline, apply_bans, apply_members
from clubs.models import Club
from common.admin.actions import confirmed
from common.admin.base import Said, ServiceAdmin, column, refusal_of
from common.admin.filters import FixedFilter
from common.problems import Problem


class NewClubForm(forms.ModelForm):  # type: ignore[type-arg]
    name = NameField()
    owner = PlayerField()
    # Chosen as the form is shown, so that sending it twice founds one club.
    new_id = forms.UUIDField(required=False, initial=uuid4, widget=forms.HiddenInput)


class ClubForm(forms.ModelForm):  # type: ignore[type-arg]
    name = NameField(show_hidden_initial=True)
    newcomer = PlayerField(required=False, label="Add a member")
    archive = forms.BooleanField(required=False, label="Yes, archive the club")


class LastMember(Problem):
    def __init__(self) -> None:
        super().__init__(
            "invalid",
            "Removing the last member archives the club: nobody can join it or play in it until "
            "staff reopen it. To go ahead, tick “Yes, archive the club” and save again.",
        )


class ArchiveFilter(FixedFilter):
    title = parameter_name = "state"
    options = {
        "open": ("Open", Q(archived_at=None)),
        "archived": ("Archived", ~Q(archived_at=None)),
    }


@admin.register(Club)
class ClubAdmin(NamedHistory, ServiceAdmin):
    grants = {
        "view": "See clubs and their members",
        "add": "Found clubs",
        "change": "Edit, archive and reopen clubs, with their members, bans and join codes",
    }
    in_menu = 3
    change_form_template = "admin/clubs/club/change_form.html"
    list_display = ("club_name", "members", "is_open", "created_at")
    list_filter = (ArchiveFilter,)
    lookups = ("state",)
    search_fields = ("name",)
    id_fields = ("id",)
    search_help_text = "A club's name or id."
    ordering = (Lower("name"),)
    actions = ("renew_join_code", "archive")
    readonly_fields = ("id", "join_code", "created_at", "archived_at")

    members = column("Members", "member_count", int, ordering="member_count")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Club]:
        rows: QuerySet[Club] = super().get_queryset(request)
        return rows.annotate(member_count=Count("memberships"))

    def get_urls(self) -> list[URLPattern]:
        choices = self.admin_site.admin_view(PlayerChoices.as_view(admin_site=self.admin_site))
        own = [path("players/", choices, name="clubs_club_players"), reopening.url(self)]
        own.append(spreadsheet.url(self))
        return [*own, *super().get_urls()]

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **more: Any
    ) -> Any:
        return super().get_form(request, obj, change, form=ClubForm if obj else NewClubForm, **more)

    def get_fields(self, request: HttpRequest, obj: Club | None = None) -> Any:
        if obj is None:
            return ("name", "owner", "new_id")
        if self.has_change_permission(request, obj):
            asking = isinstance(refusal_of(request), LastMember) or "archive" in request.POST
            fields = ("name", "join_code", "id", "created_at", "newcomer")
            return ("archive", *fields) if asking else fields
        # The code is the way into the club, so it is not for those who may only look.
        return (
            "name",
            "id",
            "created_at",
            *(["archived_at"] if obj.archived_at else []),
        )

    def get_inlines(self, request: HttpRequest, obj: Club | None) -> Any:
        return (MembersInline, BansInline) if obj else ()

    def has_change_permission(self, request: HttpRequest, obj: Club | None = None) -> bool:
        # A page that was open as the club was archived gets the service's refusal, not a 403.
        closed = obj is not None and obj.archived_at is not None and request.method != "POST"
        return super().has_change_permission(request) and not closed

    def buttons(self, request: HttpRequest, obj: Club) -> Iterable[str]:
        return () if obj.archived_at else self.actions

    def apply(self, request: HttpRequest, form: Any, formsets: Any) -> Iterator[Said]:
        club, asked = form.instance, form.cleaned_data
        if club._state.adding:
            yield from _found(club, asked)
            return
        _require_open(club)
        members, bans = formsets
        if newcomer := asked["newcomer"]:
            lock_player(newcomer)  # a player is always locked before a club
        yield from apply_bans(bans)
        if newcomer and not clubs.is_member(newcomer.pk, club.pk):
            clubs.add_member(club_id=club.pk, player=newcomer)
            yield f"Added player {newcomer.pk}."
        if "name" in form.changed_data:
            clubs.rename_club(club_id=club.pk, name=asked["name"], by=None)
            yield f"Renamed from “{form.initial['name']}” to “{asked['name']}”."
        yield from apply_members(members)
        if not (asked["archive"] or club.memberships.exists()):
            raise LastMember

    @admin.display(description="Name", ordering="name")
    def club_name(self, club: Club) -> str:
        return marked(club, link=False)

    @admin.display(boolean=True, description="Open", ordering="archived_at")
    def is_open(self, club: Club) -> bool:
        return club.archived_at is None

    @confirmed(
        menu="Give selected clubs a new join code",
        button="New join code",
        warning="The old code stops working. Members stay.",
        done="Given a new join code",
    )
    def renew_join_code(self, request: HttpRequest, club: Club) -> Said:
        _require_open(club)
        clubs.renew_join_code(club_id=club.pk, by=None)
        return "Given a new join code."

    @confirmed(
        menu="Archive selected clubs",
        button="Archive",
        warning="Until staff reopen it, nobody can join the club, see it or its tournaments, "
        "start a board, or open or join a table in it. Its games are kept, and those in play go "
        "on. Its tournaments still close on time.",
        done="Archived",
    )
    def archive(self, request: HttpRequest, club: Club) -> Said:
        clubs.archive_club(club_id=club.pk)
        return None if club.archived_at else "Archived."


def _found(club: Club, asked: dict[str, Any]) -> Iterator[str]:
    owner, name = lock_player(asked["owner"]), asked["name"]  # so a second sending waits here
    club.pk = asked["new_id"] or uuid4()
    if owner.memberships.filter(club=club.pk, club__name=name).exists():
        return
    if Club.objects.filter(pk=club.pk).exists():  # the form was changed, and sent again
        club.pk = uuid4()
    clubs.found_club_for(owner=owner, name=name, club_id=club.pk)
    yield f"Founded for player {owner.pk}."


def _require_open(club: Club) -> None:
    if club.archived_at:
        raise Problem("forbidden", "The club is archived.")
