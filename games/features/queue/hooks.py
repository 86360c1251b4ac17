"""Where the queue takes part in the service."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from prometheus_client import Gauge

from clubs.models import Player, Token
from common.api.json import show_time
from common.jobs.runner import JOBS, Job
from common.refusals import REFUSALS
from games import hooks, metrics
from games.api.examples import BO, START
from games.engine.events import Json, to_datetime
from games.features.queue import fair_play, matcher, returns, tickets
from games.features.queue.models import Ticket, TicketStatus
from games.features.queue.shapes import QueueTicket, show_ticket
from games.store.table import Table

_EXAMPLE = "2f6a81d4-7c09-4b5e-a3d2-68e1b0c97f45"


def _match() -> None:
    matcher.run_pass()


JOBS.append(Job(_match))
REFUSALS["forfeited_twice"] = ("You have forfeited two rated games in a day.",)
WAITING = Gauge("spades_waiting_tickets", "Players who are waiting to be found a game.")
metrics.READINGS[WAITING] = lambda: Ticket.objects.waiting().count()


@hooks.register
class Queue(
    hooks.InGame, hooks.Listener, hooks.Partings, hooks.PersonalData, hooks.Notifier, hooks.InSchema
):
    tags = {"queue": "Finding a game with strangers, alone or with a friend."}
    enums = {"TicketStatus": TicketStatus.values}

    def examples(self) -> dict[str, Json]:
        asked = {"preset": "standard", "rated": False, "partner_id": BO["id"]}
        ticket = Ticket(public_id=UUID(_EXAMPLE), expires_at=to_datetime(START), **asked)
        return {"QueueTicket": show_ticket(ticket) | {"status": "waiting"}}

    def hear(self, kind: str, data: Json) -> None:
        if kind == "reservation.cancelled":
            returns.send_back(UUID(data["game"]), [UUID(data["player"])])

    def at_milestone(self, table: Table) -> None:
        if table.state.settings.rated:
            fair_play.note_forfeits(table)
        if table.state.settings.queued and table.state.over:
            returns.after_the_end(table)

    def keep_apart(self, player_id: UUID, blocked_id: UUID) -> None:
        tickets.close_hopeless(player_id)

    def withdraw(self, player: Player) -> None:
        naming = Q(status=TicketStatus.WAITING, partner=player)
        tickets.close_all(Ticket.objects.filter(Q(player=player) | naming))

    def export(self, player: Player) -> dict[str, Any]:
        theirs = Ticket.objects.filter(player=player).order_by("pk")
        return {"tickets": [show_ticket(each) | _history(each) for each in theirs]}

    def spent(self, now: datetime) -> dict[str, QuerySet[Any]]:
        old = Ticket.objects.filter(closed_at__lt=now - tickets.KEPT)
        return {"tickets": old.filter(Q(game=None) | Q(game__ended_at__isnull=False))}

    def notice_schema(self) -> dict[str, Any]:
        return {"ticket": QueueTicket()}

    def notices(self, player_ids: Collection[UUID], since: datetime) -> Iterable[hooks.Notice]:
        recent = Q(closed_at=None) | Q(closed_at__gte=since)
        for ticket in Ticket.objects.filter(recent, player__in=player_ids).order_by("pk"):
            shown = show_ticket(ticket)
            lapsed_at = None if shown["status"] == TicketStatus.WAITING else ticket.expires_at
            closed_at = ticket.closed_at or lapsed_at
            yield hooks.Notice(ticket.player_id, "ticket", shown["id"], shown, closed_at)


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
