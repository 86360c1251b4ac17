"""Where the queue takes part in the service."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from clubs.models import Player, Token
from common.api.json import show_time
from games.features.queue import fair_play, matcher, returns, tickets
from games.features.queue.shapes import QueueTicket, show_ticket
from games.hooks import Feature, Notice
from games.lobby.models import Ticket, TicketStatus
from games.store.table import Table


class Queue(Feature):
    def at_milestone(self, table: Table) -> None:
        if table.state.settings.rated:
            fair_play.note_forfeits(table)
        if table.state.settings.queued and table.state.over:
            returns.after_the_end(table)

    def keep_apart(self, player_id: UUID, other_id: UUID) -> None:
        tickets.close_hopeless(player_id)

    def forget(self, player: Player) -> None:
        naming = Q(status=TicketStatus.WAITING, partner=player)
        tickets.close_all(Ticket.objects.filter(Q(player=player) | naming))

    def export(self, player: Player) -> dict[str, Any]:
        theirs = Ticket.objects.filter(player=player).order_by("pk")
        return {"tickets": [show_ticket(each) | _history(each) for each in theirs]}

    def spent(self, now: datetime) -> dict[str, QuerySet[Any]]:
        old = Ticket.objects.filter(closed_at__lt=now - tickets.KEPT)
        return {"tickets": old.filter(Q(game=None) | Q(game__ended_at__isnull=False))}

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


@receiver(post_delete, sender=Token)
def _signed_out(instance: Token, **signal: Any) -> None:
    tickets.close_hopeless(instance.player_id)


@receiver(post_save, sender=Player)
def _deactivated(instance: Player, update_fields: Collection[str] | None, **signal: Any) -> None:
    if "is_active" in (update_fields or ()):
        tickets.close_hopeless(instance.pk)


def _history(ticket: Ticket) -> dict[str, str | None]:
    times = {name: getattr(ticket, name) for name in ("created_at", "closed_at", "forfeited_at")}
    return {name: at and show_time(at) for name, at in times.items()}
