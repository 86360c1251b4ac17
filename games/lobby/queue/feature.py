"""Where the queue takes part in the service."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q

from clubs.models import Player
from games.lobby.models import Ticket, TicketStatus
from games.lobby.queue import fair_play, matcher, tickets
from games.lobby.queue.shapes import QueueTicket, show_ticket
from games.services.features import Feature, Notice
from games.store.table import Table


class Queue(Feature):
    def at_milestone(self, table: Table) -> None:
        if table.state.settings.rated:
            fair_play.note_forfeits(table)

    def forget(self, player: Player) -> None:
        tickets.close_all(Ticket.objects.filter(player=player))

    def sweep(self) -> None:
        matcher.run_pass()

    def notice_schema(self) -> dict[str, Any]:
        return {"ticket": QueueTicket()}

    def notices(self, player_ids: Collection[UUID], since: datetime) -> Iterable[Notice]:
        recent = Q(closed_at=None) | Q(closed_at__gte=since)
        for ticket in Ticket.objects.filter(recent, player__in=player_ids).order_by("pk"):
            shown = show_ticket(ticket)
            lapsed_at = None if shown["status"] == TicketStatus.WAITING else ticket.expires_at
            yield Notice(ticket.player_id, "ticket", shown, ticket.closed_at or lapsed_at)
