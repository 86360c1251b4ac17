"""How drf-spectacular is to read this project's routes."""

from typing import Any, get_args

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema

from clubs.api.fields import Body
from clubs.problems import CODES
from games.engine import cards, seats, state
from games.models import InviteStatus

# Enums that several fields share, so that each is named once.
CARD = cards.ALL_CARDS
SEAT = seats.SEATS
TEAM = tuple(seats.TEAMS)
GAMESTATUS = get_args(state.Status)
INVITESTATUS = InviteStatus.values
ERRORCODE = tuple(CODES)


class RouteSchema(AutoSchema):
    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        return schema | {"additionalProperties": False} if isinstance(serializer, Body) else schema


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "clubs.api.authentication.BearerAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class TicketScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "clubs.api.authentication.TicketAuthentication"
    name = "ticket"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "apiKey", "in": "query", "name": "ticket"}
