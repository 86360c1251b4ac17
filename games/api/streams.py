"""Opening a stream. It is an ordinary request up to the first batch; `games.live` does the rest."""

import threading
from uuid import UUID

from django.core.validators import RegexValidator
from django.http import StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.serializers import CharField, IntegerField

from clubs.api.authentication import BearerAuthentication, StreamTicketAuthentication
from common import limits, open_files
from common.api.openapi import operation
from common.problems import invalid
from common.reasons import because
from games.api import inputs
from games.api.base import TableRoute
from games.api.message_shapes import game_stream, player_stream
from games.live import asgi
from games.live.feed import Feed
from games.live.game_feed import GameFeed, Held
from games.live.hub import hub
from games.live.player_feed import PlayerFeed, fill_player_feeds
from games.play.access import readable

EVENT_STREAM = "text/event-stream"
_NOT_A_HASH = "Must be a view's `log_hash`: 64 hex digits, in lower case."
#: So that streams opened at once cannot all pass the cap before any is counted.
_admitting = threading.Lock()


class ResumeQuery(inputs.ViewQuery):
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


class StreamRoute(TableRoute):
    authentication_classes = (BearerAuthentication, StreamTicketAuthentication)

    def stream(self, feed: Feed) -> StreamingHttpResponse:
        with _admitting:
            limits.STREAMS.check(lambda: hub.streams_of(self.player.pk))
            open_files.check_room_for_stream(hub.open_streams())
            asgi.keep_open(self.request.META, feed)
        headers = {"X-Accel-Buffering": "no"}
        return StreamingHttpResponse([feed.take()], content_type=EVENT_STREAM, headers=headers)


class GameStreamRoute(StreamRoute):
    @operation(
        "stream_game",
        parameters=[
            ResumeQuery,
            OpenApiParameter("Last-Event-ID", int, OpenApiParameter.HEADER),
        ],
        errors=["not_found"],
        also={(200, EVENT_STREAM): game_stream()},
    )
    def get(self, game_id: UUID) -> StreamingHttpResponse:
        """Follow a game: each `Event` as an unnamed message, then `view`, `heartbeat` and `end`.

        After `reset` it starts again from the first event.
        """
        asked = self.query(ResumeQuery)
        held = {name: asked.get(name) for name in Held._fields}
        if (last := _last_event_id(self.request)) is not None:
            held["after"] = last
        table = readable(game_id, self.player)
        return self.stream(GameFeed.opened(self.token, table, order=self.order, **held))


class PlayerStreamRoute(StreamRoute):
    @operation("stream_me", also={(200, EVENT_STREAM): player_stream()})
    def get(self) -> StreamingHttpResponse:
        """Hear `invite`, `ticket` and `your_turn`, starting with those pending."""
        feed = PlayerFeed(self.token)
        feed.beat()
        fill_player_feeds([feed])
        return self.stream(feed)


def _last_event_id(request: Request) -> int | None:
    sent: str = request.META.get("HTTP_LAST_EVENT_ID", "").strip()
    if sent and not (sent.isascii() and sent.isdigit() and len(sent) < 20):
        raise invalid("Last-Event-ID", "Must be the `seq` of an event.", "not_an_integer")
    return int(sent) if sent else None
