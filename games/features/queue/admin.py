from collections.abc import Iterator

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest

from clubs.admin.marks import marked
from clubs.models import Player
from common.admin.base import column
from common.admin.filters import status_filter
from common.admin.links import link_to, link_to_list
from common.admin.parts import Figure, Panel, age, counted, day
from games.admin.base import ReadOnlyAdmin, game_link
from games.features.queue.models import Ticket, TicketStatus


@admin.register(Ticket)
class TicketAdmin(ReadOnlyAdmin):
    grants = {"view": "See the queue"}
    list_display = (
        *("__str__", "player_name", "preset", "rated"),
        *("status_now", "table", "created_at", "forfeited_at"),
    )
    list_select_related = ("player", "partner")
    list_filter = (status_filter(TicketStatus),)
    lookups = ("status",)
    search_fields = ("player__display_name", "player__username")
    id_fields = ("public_id", "game__id", "player__id")
    search_help_text = "A player's name, or the id of a ticket, a game or a player."
    ordering = ("-pk",)
    fields = readonly_fields = (
        *("status_now", "player_name", "partner_name", "preset", "rated", "table"),
        *("created_at", "expires_at", "closed_at", "forfeited_at", "public_id"),
    )

    status_now = column("Status", "status_now", str.title)
    player_name = column("Player", "player", marked, ordering="player")
    partner_name = column("With", "partner", marked)
    table = column("Game", "game_id", game_link)

    def figures(self, request: HttpRequest) -> Iterator[Figure]:
        waiting = Ticket.objects.waiting()
        first = waiting.order_by("pk").first()
        detail = f"The longest wait is {age(first.created_at)}." if first else ""
        yield counted(
            "In the queue", waiting, self.address("changelist", status="waiting"), detail=detail
        )

    def panels(self, request: HttpRequest, subject: Model) -> Iterator[Panel]:
        if (
            isinstance(subject, Player)
            and (theirs := Ticket.objects.filter(player=subject)).exists()
        ):
            rows = [
                (day(each.created_at), link_to(each), each.status_now.title())
                for each in theirs.order_by("-pk")[:3]
            ]
            yield Panel(
                80, "The queue", rows, lead=link_to_list(Ticket, "All their tickets", q=subject.pk)
            )
