from django.contrib import admin

from clubs.admin.marks import marked
from common.admin.base import column
from common.admin.filters import status_filter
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
