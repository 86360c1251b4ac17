"""How drf-spectacular is to read this project's routes."""

from typing import Any, get_args

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema

from common.api.fields import Body
from common.problems import CODES
from common.reasons import REASONS
from games.api.examples import examples
from games.bots.advice import differences
from games.engine import cards, seats, settings, state
from games.engine.presets import PRESETS
from games.features.tournaments.examples import examples as tournament_examples
from games.features.tournaments.models import Outcome, Status
from games.lobby.models import InviteStatus, TicketStatus

# Enums that several fields share, so that each is named once.
CARD = cards.ALL_CARDS
SEAT = seats.SEATS
TEAM = tuple(seats.TEAMS)
GAMESTATUS = get_args(state.Status)
INVITESTATUS = InviteStatus.values
TICKETSTATUS = TicketStatus.values
TOURNAMENTSTATUS = Status.values
BOARDOUTCOME = Outcome.values
MODE = get_args(settings.Mode)
OPENMODE = get_args(settings.OpenMode)
PRESETID = tuple(PRESETS)
ADVICECODE = get_args(differences.Code)
ADVICECAUSE = get_args(differences.Cause)
ADVICERISK = get_args(differences.Risk)
ERRORCODE = tuple(CODES)
ERRORREASON = tuple(REASONS)


#: Each tag with its description, in the order that a newcomer needs them.
TAGS = {
    "players": "Becoming a player, signing in and out, and your own account.",
    "account": "Email, resetting a password, linked identities, devices and your data.",
    "games": "Opening tables, listing them and reading them.",
    "moves": "What a seated player does. Each answers with their view.",
    "clubs": "Clubs and their members.",
    "tables": "Tables of one to four people: joining by a code, choosing seats and starting.",
    "queue": "Finding a game with strangers, alone or with a friend.",
    "ratings": "Players' profiles, and the leaderboard of rated games.",
    "tournaments": "Duplicate: the daily and clubs' own, scored against the same cards.",
    "invites": "Offering a seat to one player.",
    "streams": "Live updates, as server-sent events.",
    "advice": "The expert bot's hints and reviews.",
    "history": "Replays, records and figures.",
    "safety": "Blocking a player, and reporting one to staff.",
}
COMPONENTS = "#/components/schemas/"


class RouteSchema(AutoSchema):
    def get_tags(self) -> list[str]:
        """A route's `tag`, or else the name of its module."""
        return [getattr(self.view, "tag", type(self.view).__module__.rpartition(".")[2])]

    def get_auth(self) -> Any:
        schemes = super().get_auth()
        # Registering takes a guest's token or none, and `{}` is OpenAPI's word for none.
        return [*schemes, {}] if schemes and not self.view.permission_classes else schemes

    def _get_parameters(self) -> Any:
        parameters = super()._get_parameters()
        for parameter in parameters:
            if parameter["in"] == "path" and parameter["name"].endswith("_id"):
                parameter["schema"] = {"type": "string", "format": "uuid"}
        return parameters

    def _get_request_for_media_type(self, serializer: Any, direction: Any = "request") -> Any:
        # A PATCH's body is as declared, not a copy named Patched… in which nothing is required.
        method, self.method = self.method, "POST"
        try:
            return super()._get_request_for_media_type(serializer, direction)  # type: ignore[no-untyped-call]
        finally:
            self.method = method

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)  # type: ignore[no-untyped-call]
        if not type(serializer).__doc__:
            schema.pop("description", None)  # a base class's, about the code and not the API
        return schema | {"additionalProperties": False} if isinstance(serializer, Body) else schema


class Generator(SchemaGenerator):
    def get_schema(self, request: Any = None, public: bool = False) -> Any:
        schema = super().get_schema(request, public)  # type: ignore[no-untyped-call]
        shapes = schema["components"]["schemas"]
        del shapes["Null"]
        enums = {name: shape["enum"] for name, shape in shapes.items() if "enum" in shape}
        for name in shapes.keys() - enums.keys():
            shapes[name] = _tidied(shapes[name], enums)
        for name, example in (examples() | tournament_examples()).items():
            shapes[name]["examples"] = [example]
            if page := shapes.get(f"{name}Page"):
                page["examples"] = [{"results": [example], "next": None}]
        tags = [{"name": name, "description": text} for name, text in TAGS.items()]
        return schema | {"paths": _tidied(schema["paths"], enums), "tags": tags}


def _tidied(node: Any, enums: dict[str, list[str]]) -> Any:
    """With null written out and named enums referred to, so that each is one type in a client."""
    if isinstance(node, list):
        return [_tidied(each, enums) for each in node]
    if not isinstance(node, dict):
        return node
    if node == {"$ref": f"{COMPONENTS}Null"}:
        return {"type": "null"}
    for name, words in enums.items():
        if node.get("enum") == words:
            kept = {key: node[key] for key in ("default", "description") if key in node}
            return {"$ref": COMPONENTS + name, **kept}
    return {key: _tidied(value, enums) for key, value in node.items()}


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
