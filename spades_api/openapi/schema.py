"""How drf-spectacular is to read this project's routes."""

from typing import Any, get_args

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.settings import spectacular_settings

from common.api.fields import Body
from common.problems import CODES
from common.reasons import REASONS
from games.api.examples import examples
from games.api.inputs import modes_to_open
from games.bots.advice import differences
from games.bots.levels import LEVELS
from games.engine import cards, seats, settings, state
from games.engine.presets import PRESETS
from games.hooks import InSchema
from games.lobby.models import InviteStatus

#: Enums that several fields share, so that each is named once.
ENUMS = {
    "Card": cards.ALL_CARDS,
    "Seat": seats.SEATS,
    "Team": tuple(seats.TEAMS),
    "GameStatus": get_args(state.Status),
    "InviteStatus": InviteStatus.values,
    "Mode": get_args(settings.Mode),
    "OpenMode": modes_to_open(),
    "BotLevel": tuple(LEVELS),
    "PresetId": tuple(PRESETS),
    "AdviceCode": get_args(differences.Code),
    "AdviceCause": get_args(differences.Cause),
    "AdviceRisk": get_args(differences.Risk),
    "ErrorCode": tuple(CODES),
    "ErrorReason": tuple(REASONS),
}


#: Each tag with its description, in the order that a newcomer needs them.
TAGS = {
    "players": "Becoming a player, signing in and out, and your own account.",
    "account": "Email, resetting a password, linked identities, devices and your data.",
    "games": "Opening tables, listing them and reading them.",
    "moves": "What a seated player does. Each answers with their view.",
    "clubs": "Clubs and their members.",
    "tables": "Tables of one to four people: joining by a code, choosing seats and starting.",
    "ratings": "Players' profiles, and the leaderboard of rated games.",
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

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        for parameter in operation.get("parameters", ()) if operation else ():
            if parameter["in"] == "path" and parameter["name"].endswith("_id"):
                parameter["schema"] = {"type": "string", "format": "uuid"}
        return operation

    def resolve_serializer(self, serializer: Any, *args: Any, **kwargs: Any) -> Any:
        component = super().resolve_serializer(serializer, *args, **kwargs)
        if component.schema and not type(serializer).__doc__:
            component.schema.pop("description", None)  # a base class's, about the code
        if component.schema and isinstance(serializer, Body):
            component.schema["additionalProperties"] = False
        return component


class Generator(SchemaGenerator):
    def get_schema(self, request: Any = None, public: bool = False) -> Any:
        described, shown = dict(TAGS), examples()
        spectacular_settings.ENUM_NAME_OVERRIDES.update(ENUMS)
        for hook in InSchema.all():
            described |= hook.tags
            shown |= {name: shown.get(name, {}) | more for name, more in hook.examples().items()}
            spectacular_settings.ENUM_NAME_OVERRIDES.update(hook.enums)
        schema = super().get_schema(request, public)  # type: ignore[no-untyped-call]
        shapes = schema["components"]["schemas"]
        del shapes["Null"]
        enums = {name: shape["enum"] for name, shape in shapes.items() if "enum" in shape}
        for name in shapes.keys() - enums.keys():
            shapes[name] = _tidied(shapes[name], enums)
        for name, example in shown.items():
            shapes[name]["examples"] = [example]
            if page := shapes.get(f"{name}Page"):
                page["examples"] = [{"results": [example], "next": None}]
        tags = [{"name": name, "description": text} for name, text in described.items()]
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


class StreamTicketScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "clubs.api.authentication.StreamTicketAuthentication"
    name = "ticket"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "apiKey", "in": "query", "name": "ticket"}
