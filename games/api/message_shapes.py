"""The streams' messages, as the schema describes them: unions told apart by `event`."""

from typing import Any

from drf_spectacular.utils import OpenApiResponse, PolymorphicProxySerializer
from rest_framework.serializers import CharField, DateTimeField, IntegerField, UUIDField

from common.api.fields import Shape
from games.api.event_shapes import constant, event
from games.api.shapes import GameView, one_of
from games.engine.state import Status
from games.services.features import FEATURES


class Heartbeat(Shape):
    version = IntegerField(allow_null=True, help_text="The game's. Null on a player's stream.")
    now = DateTimeField(help_text="The server's time.")


class StreamEnd(Shape):
    version = IntegerField()
    status = one_of(Status)


class YourTurn(Shape):
    game = UUIDField()
    turn = IntegerField()


def _message(name: str, data: Any, **more: Any) -> type[Shape]:
    title = "Event" if name == "message" else name.title().replace("_", "")
    return type(f"{title}Message", (Shape,), {"event": constant(name), "data": data, **more})


_HEARTBEAT = _message("heartbeat", Heartbeat())


def game_stream() -> OpenApiResponse:
    seq = CharField(help_text="The event's `seq`, to send back as `Last-Event-ID`.")
    messages = {
        "message": _message("message", event(), id=seq),
        "view": _message("view", GameView()),
        "end": _message("end", StreamEnd()),
    }
    return _stream("GameStreamMessage", messages)


def player_stream() -> OpenApiResponse:
    data = {"your_turn": YourTurn()}
    for feature in FEATURES:
        data |= feature.notice_schema()
    return _stream("PlayerStreamMessage", {name: _message(name, data[name]) for name in data})


def _stream(name: str, messages: Any) -> OpenApiResponse:
    union = PolymorphicProxySerializer(
        name, messages | {"heartbeat": _HEARTBEAT}, resource_type_field_name="event"
    )
    words = f"Server-sent events. Each, with its `data` read as JSON, is a `{name}`."
    return OpenApiResponse(union, words)
