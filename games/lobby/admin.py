from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from clubs.admin.filters import ClubFilter
from clubs.admin.marks import marked
from common.admin.actions import confirmed
from common.admin.base import link_to
from common.admin.filters import FixedFilter
from games.admin.base import ReadOnlyAdmin
from games.lobby import invites
from games.lobby.models import Invite, InviteStatus
from games.models import Game


class StatusFilter(FixedFilter):
    title = parameter_name = "status"
    options = {value: (str(label), Q()) for value, label in InviteStatus.choices}

    def keep(self, queryset: Any, value: str) -> Any:
        return queryset.with_status(value)


@admin.register(Invite)
class InviteAdmin(ReadOnlyAdmin):
    grants = {"view": "See invites", "change": "Cancel invites"}
    list_display = (
        *("__str__", "host_name", "guest_name", "club_name"),
        *("table", "seat_name", "status_now", "created_at"),
    )
    list_filter = (StatusFilter, ClubFilter)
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

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invite]:
        return Invite.objects.shown()

    def buttons(self, request: HttpRequest, obj: Invite) -> list[str]:
        return ["cancel"] if obj.status_now == InviteStatus.PENDING else []

    @admin.display(description="Status")
    def status_now(self, invite: Invite) -> str:
        return invite.status_now.title()

    @admin.display(description="Host", ordering="host")
    def host_name(self, invite: Invite) -> str:
        return marked(invite.host)

    @admin.display(description="Player", ordering="player")
    def guest_name(self, invite: Invite) -> str:
        return marked(invite.player)

    @admin.display(description="Seat")
    def seat_name(self, invite: Invite) -> str:
        return invite.seat.title()

    @admin.display(description="Game")
    def table(self, invite: Invite) -> str:
        return link_to(Game(pk=invite.game_id))

    @confirmed(
        menu="Cancel selected invites",
        button="Cancel the invite",
        warning="The seat is freed, and the host can invite again.",
        done="Cancelled",
        permission="intervene",
    )
    def cancel(self, request: HttpRequest, invite: Invite) -> None:
        invites.withdraw(invite, InviteStatus.CANCELLED)
