"""Tickets as the API takes and shows them."""

from typing import Any

from rest_framework.serializers import BooleanField, ChoiceField, DateTimeField, UUIDField

from common.api.fields import Body, Boolean, Choice, Id, Shape
from common.api.json import show_time
from games.engine.events import Json
from games.engine.presets import PRESETS
from games.features.queue.models import Ticket, TicketStatus


class NewQueueTicket(Body):
    preset = Choice(list(PRESETS), default="standard")
    rated = Boolean(default=False, help_text="For registered players, in `standard` or `quick`.")

    def get_fields(self) -> dict[str, Any]:  # `with` is a word of Python's
        partner = Id(required=False, allow_null=True, help_text="A partner, who names you too.")
        return super().get_fields() | {"with": partner}


class LeavingQuery(Shape):
    keep_place = BooleanField(
        default=False, help_text="Asking for the same again within a minute reopens the ticket."
    )


class QueueTicket(Shape):
    """A place in the queue."""

    id = UUIDField()
    preset = ChoiceField(list(PRESETS))
    rated = BooleanField(help_text="What was asked for. The game's view says what it is.")
    status = ChoiceField(TicketStatus.values)
    game = UUIDField(allow_null=True, help_text="Once matched.")
    expires_at = DateTimeField(help_text="Send the same request again before this, to stay in.")

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"with": UUIDField(allow_null=True)}


def show_ticket(ticket: Ticket) -> Json:
    return {
        "id": str(ticket.public_id),
        "preset": ticket.preset,
        "rated": ticket.rated,
        "with": str(ticket.partner_id) if ticket.partner_id else None,
        "status": ticket.status_now,
        "game": str(ticket.game_id) if ticket.game_id else None,
        "expires_at": show_time(ticket.expires_at),
    }
