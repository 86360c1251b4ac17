from collections.abc import Iterator

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from clubs.admin.filters import ClubFilter
from clubs.admin.marks import marked
from clubs.models import Club
from common.admin.actions import confirmed
from common.admin.base import Said, column
from common.admin.filters import status_filter
from common.admin.links import link_to, link_to_list
from common.admin.parts import Panel, day
from games.admin.base import ReadOnlyAdmin, game_link
from games.lobby import invites
from games.lobby.models import Invite, InviteStatus


@admin.register(Invite)
class InviteAdmin(ReadOnlyAdmin):
    grants = {"view": "See invites", "change": "Cancel invites"}
    list_display = (
        *("__str__", "host_name", "guest_name", "club_name"),
        *("table", "seat_name", "status_now", "created_at"),
    )
    list_filter = (status_filter(InviteStatus), ClubFilter)
    lookups = ("status", "club")
    search_fields = (
        *(f"{who}__{name}" for who in ("host", "player") for name in ("display_name", "username")),
        "club__name",
    )
    id_fields = ("id", "game__id", "host__id", "player__id")
    search_help_text = "A player's or a club's name, or the id of an invite, a game or a player."
    ordering = ("-created_at",)
    actions = ("cancel",)
    fields = readonly_fields = (
        *("status_now", "host_name", "guest_name", "club_name", "table", "seat_name"),
        *("created_at", "expires_at", "closed_at", "id"),
    )

    status_now = column("Status", "status_now", str.title)
    host_name = column("Host", "host", marked, ordering="host")
    guest_name = column("Player", "player", marked, ordering="player")
    seat_name = column("Seat", "seat", str.title)
    table = column("Game", "game_id", game_link)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invite]:
        return Invite.objects.shown()

    def panels(self, request: HttpRequest, subject: Model) -> Iterator[Panel]:
        if isinstance(subject, Club):
            latest = self.get_queryset(request).filter(club=subject).order_by("-created_at")[:3]
            rows = [
                (day(each.created_at), marked(each.player), link_to(each, each.status_now.title()))
                for each in latest
            ]
            yield Panel(
                40,
                "Latest invites",
                rows,
                lead=link_to_list(Invite, "All its invites", club=subject.pk),
            )

    def buttons(self, request: HttpRequest, obj: Invite) -> list[str]:
        return ["cancel"] if obj.status_now == InviteStatus.PENDING else []

    @confirmed(
        menu="Cancel selected invites",
        button="Cancel the invite",
        warning="The seat is freed, and the host can invite again.",
        done="Cancelled",
        permission="intervene",
    )
    def cancel(self, request: HttpRequest, invite: Invite) -> Said:
        was = invite.status
        invites.withdraw(invite, InviteStatus.CANCELLED)
        return None if was == InviteStatus.CANCELLED else "Cancelled."
