"""Opening a stream. It is an ordinary request up to the first batch; `games.live` does the rest."""

import threading
from collections.abc import Callable
from typing import get_args
from uuid import UUID

from django.core.validators import RegexValidator
from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.serializers import CharField, IntegerField

from clubs.api.authentication import BearerAuthentication, StreamTicketAuthentication
from common import limits, open_files, pools
from common.api.base import BaseRoute
from common.api.fields import Choice
from common.api.openapi import Handler, operation
from common.problems import invalid
from common.reasons import because
from games.api import inputs
from games.api.base import TableRoute
from games.api.message_shapes import game_stream, player_stream
from games.live import asgi
from games.live.feed import Feed, Reader
from games.live.game_feed import GameFeed, Held, Views
from games.live.hub import hub
from games.live.player_feed import PlayerFeed, fill_player_feeds
from games.store.table import Table

EVENT_STREAM = "text/event-stream"
_NOT_A_HASH = "Must be a view's `log_hash`: 64 hex digits, in lower case."
#: So that streams opened at once cannot all pass the cap before any is counted.
_admitting = threading.Lock()


class ResumeQuery(inputs.ViewQuery):
    views = Choice(
        get_args(Views),
        default="all",
        help_text="With `changes`, each view after the first is only what differs from the last.",
    )
    after = IntegerField(
        min_value=0, required=False, help_text="The last `seq` you have. `Last-Event-ID` wins."
    )
    log_hash = CharField(
        validators=[RegexValidator(r"^[0-9a-f]{64}$", _NOT_A_HASH, because("not_a_hash"))],
        required=False,
        help_text="Of the last view that you have. If the log has lost it, the stream resets.",
    )
    revision = IntegerField(
        min_value=0,
        required=False,
        help_text="The highest that you have. If the game's is lower, the stream resets.",
    )


def game_stream_operation(name: str, *errors: str) -> Callable[[Handler], Handler]:
    return operation(
        name,
        parameters=[ResumeQuery, OpenApiParameter("Last-Event-ID", int, OpenApiParameter.HEADER)],
        errors=["not_found", *errors],
        also={(200, EVENT_STREAM): game_stream()},
    )


def game_feed(route: BaseRoute, reader: Reader, table: Callable[[], Table]) -> GameFeed:
    """From where the request says that it left off."""
    asked = route.query(ResumeQuery)
    held = {name: asked.get(name) for name in Held._fields}
    if (last := _last_event_id(route.request)) is not None:
        held["after"] = last
    return GameFeed.opened(reader, table(), order=asked["sort"], views=asked["views"], **held)


def stream(route: BaseRoute, feed: Feed, cap: limits.Cap) -> StreamingHttpResponse:
    with _admitting:
        cap.check(lambda: hub.streams_of(feed.reader.id))
        open_files.check_room_for_stream(hub.open_streams())
        asgi.keep_open(route.request.META, feed)
    headers = {"X-Accel-Buffering": "no"}
    return StreamingHttpResponse([feed.take()], content_type=EVENT_STREAM, headers=headers)


class StreamRoute(TableRoute):
    pool = pools.STREAMS
    authentication_classes = (BearerAuthentication, StreamTicketAuthentication)

    @property
    def reader(self) -> Reader:
        return Reader(self.player.pk, self.token.pk)


class GameStreamRoute(StreamRoute):
    @game_stream_operation("stream_game")
    def get(self, game_id: UUID) -> StreamingHttpResponse:
        """Follow a game: each `Event` as an unnamed message, then `view`, `heartbeat` and `end`.

        After `reset` it starts again from the first event.
        """
        return stream(self, game_feed(self, self.reader, lambda: self.table), limits.STREAMS)


class PlayerStreamRoute(StreamRoute):
    @operation("stream_me", also={(200, EVENT_STREAM): player_stream()})
    def get(self) -> StreamingHttpResponse:
        """Hear `invite`, `ticket`, `friend`, `table` and `your_turn`, from those pending on."""
        feed = PlayerFeed(self.reader)
        feed.beat()
        fill_player_feeds([feed])
        return stream(self, feed, limits.STREAMS)


def _last_event_id(request: Request) -> int | None:
    sent: str = request.META.get("HTTP_LAST_EVENT_ID", "").strip()
    if sent and not (sent.isascii() and sent.isdigit() and len(sent) < 20):
        raise invalid("Last-Event-ID", "Must be the `seq` of an event.", "not_an_integer")
    return int(sent) if sent else None
