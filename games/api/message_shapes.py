"""The streams' messages, as the schema describes them: unions told apart by `event`."""

from typing import Any

from drf_spectacular.utils import OpenApiResponse, PolymorphicProxySerializer
from rest_framework.serializers import CharField, DateTimeField, DictField, IntegerField, UUIDField

from common.api.fields import Shape
from games.api.event_shapes import constant, event
from games.api.shapes import GameView, one_of
from games.engine.state import Status
from games.hooks import Notifier


class Heartbeat(Shape):
    version = IntegerField(allow_null=True, help_text="The game's. Null on a player's stream.")
    revision = IntegerField(
        allow_null=True, help_text="Of this stream's last view, if it sent any."
    )
    now = DateTimeField(help_text="The server's time.")


class GameReset(Shape):
    """What you hold is gone, as after a restore. Drop it: the stream starts again."""

    version = IntegerField(help_text="The game's, or 0 if the game itself is gone.")


class PlayerReset(Shape):
    """What you hold is gone, as after a restore. Drop it: what is pending follows."""

    version = IntegerField(allow_null=True, help_text="Null, as in this stream's heartbeat.")


class StreamEnd(Shape):
    version = IntegerField()
    status = one_of(Status)


class NewTable(Shape):
    """A table that the queue, a league or the operator has seated you at."""

    game = UUIDField()


class YourTurn(Shape):
    game = UUIDField()
    turn = IntegerField()


def _message(name: str, data: Any, title: str = "", **more: Any) -> type[Shape]:
    title = title or name.title().replace("_", "")
    return type(f"{title}Message", (Shape,), {"event": constant(name), "data": data, **more})


_HEARTBEAT = _message("heartbeat", Heartbeat())


def game_stream() -> OpenApiResponse:
    seq = CharField(help_text="The event's `seq`, to send back as `Last-Event-ID`.")
    messages = {
        "message": _message("message", event(), "Event", id=seq),
        "view": _message("view", GameView()),
        "changes": _message("changes", DictField(help_text="The view's fields that have changed.")),
        "end": _message("end", StreamEnd()),
        "reset": _message("reset", GameReset(), "GameReset", id=CharField(help_text="Always 0.")),
    }
    return _stream("GameStreamMessage", messages)


def player_stream() -> OpenApiResponse:
    data = {"your_turn": YourTurn(), "table": NewTable()}
    for notifier in Notifier.all():
        data |= notifier.notice_schema()
    messages = {name: _message(name, data[name]) for name in data}
    messages["reset"] = _message("reset", PlayerReset(), "PlayerReset")
    return _stream("PlayerStreamMessage", messages)


def _stream(name: str, messages: Any) -> OpenApiResponse:
    union = PolymorphicProxySerializer(
        name,
        messages | {"heartbeat": _HEARTBEAT},
        resource_type_field_name="event",
    )
    words = f"Server-sent events. Each, with its `data` read as JSON, is a `{name}`."
    return OpenApiResponse(union, words)
