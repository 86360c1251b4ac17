"""Events, as the OpenAPI schema describes them: a union told apart by `type`."""

from typing import Any

from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema_field
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    IntegerField,
    URLField,
    UUIDField,
)

from common.api.fields import Shape
from games.api import shapes
from games.api.shapes import one_of
from games.engine import state
from games.engine.seats import Seat, Team

_SEAT = {"seat": one_of(Seat)}
_MOVE = {"turn": IntegerField(), **_SEAT, "by": one_of(state.By)}

#: The `data` of each type of event, after redaction.
EVENT_DATA: dict[str, dict[str, Any]] = {
    "game_created": {
        "mode": one_of(state.Mode),
        "rules": shapes.Rules(),
        "rules_version": IntegerField(),
        "bot_level": one_of(state.BotLevel),
        "pace": one_of(state.Pace),
        "turn_seconds": IntegerField(allow_null=True),
        "first_dealer": one_of(Seat),
        "commitment": CharField(help_text="The SHA-256 of the first hand's seed."),
    },
    "seat_taken": {**_SEAT, "player": UUIDField()},
    "seat_away": _SEAT,
    "seat_back": _SEAT,
    "seat_left": _SEAT,
    "deck_cut": {**_SEAT, "text": CharField()},
    "hand_dealt": {
        "hand_number": IntegerField(),
        "dealer": one_of(Seat),
        "cut": CharField(allow_blank=True),
        "next_commitment": CharField(help_text="The SHA-256 of the next hand's seed."),
    },
    "hand_seen": {**_SEAT, "cards": shapes.cards(allow_null=True, help_text="Only your own.")},
    "bid_made": {**_MOVE, "tricks": IntegerField(), "blind": BooleanField()},
    "card_played": {**_MOVE, "card": shapes.card()},
    "trick_won": _SEAT,
    "hand_scored": {**shapes.ScoresheetRow().get_fields(), "seed": CharField()},
    "pace_changed": {"pace": one_of(state.Pace)},
    "game_finished": {"winner": one_of(Team), "reason": CharField(help_text="`target_reached`.")},
    "game_abandoned": {
        "winner": one_of(Team, allow_null=True, help_text="Always null."),
        "reason": CharField(
            help_text="`everyone_left`, `no_partner`, `idle`, `hand_limit` or `ended_by_admin`."
        ),
    },
}


def _title(kind: str) -> str:
    return kind.title().replace("_", "")


_DATA = {
    kind: type(f"{_title(kind)}Data", (Shape,), dict(fields)) for kind, fields in EVENT_DATA.items()
}


def event_union(name: str, hidden: dict[str, dict[str, Any]], **more: Any) -> Any:
    """A list of events, with the `hidden` fields of a type in `data` and `more` beside it."""
    members: Any = {kind: _event(name, kind, hidden.get(kind), more) for kind in EVENT_DATA}
    return PolymorphicProxySerializer(name, members, resource_type_field_name="type", many=True)


def _event(union: str, kind: str, hidden: dict[str, Any] | None, more: dict[str, Any]) -> Any:
    name = _title(kind) + union
    data = type(f"{name}Data", (_DATA[kind],), dict(hidden)) if hidden else _DATA[kind]
    tag: Any = extend_schema_field({"type": "string", "const": kind})(type("Tag", (CharField,), {}))
    fields = {
        "seq": IntegerField(),
        "type": tag(),
        "at": DateTimeField(),
        "data": data(),
    }
    return type(name, (Shape,), fields | more)


class EventPage(Shape):
    results = event_union("Event", {})
    next = URLField(allow_null=True)
