"""The feed of results."""

import orjson
from django.http import HttpResponse
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DateTimeField,
    DictField,
    IntegerField,
    URLField,
    UUIDField,
)

from common.api.base import MAX_PAGE_SIZE
from common.api.fields import Shape
from common.pools import Pool
from games.api import shapes
from games.api.event_shapes import stored_events
from games.engine.seats import Seat, Team
from games.engine.settings import Mode
from games.engine.state import Status
from games.features.service import feed
from games.features.service.routes.base import ServiceRoute, reading


class ResultsQuery(Shape):
    after = CharField(required=False, help_text="The last `cursor`. With none, from the start.")
    limit = IntegerField(
        min_value=1,
        default=50,
        help_text=f"Results in a page; over {MAX_PAGE_SIZE} gives that many.",
    )
    events = BooleanField(default=False, help_text="Give each result its record's `events`.")


class ResultSitter(Shape):
    """One person's spell in one seat."""

    seat = shapes.one_of(Seat)
    player = UUIDField()
    external_id = CharField(allow_null=True, help_text="As it is when you read it.")
    came = BooleanField(help_text="False if they were not ready, or missed every move of theirs.")
    left = BooleanField()
    forfeited = BooleanField()
    rating_change = IntegerField(allow_null=True, help_text="Null if the game did not rate them.")


class FinalScores(Shape):
    north_south = IntegerField()
    east_west = IntegerField()


class Result(Shape):
    game = UUIDField()
    mode = shapes.one_of(Mode)
    club = UUIDField(allow_null=True)
    players = shapes.by_seat("PlayerIds", lambda: UUIDField(allow_null=True))(
        help_text="Each seat's latest person, or null if only a bot has sat there."
    )
    status = shapes.one_of(Status)
    winner = shapes.one_of(Team, allow_null=True)
    reason = CharField(help_text="That of the game's last event.")
    scores = FinalScores()
    log_hash = CharField(help_text="The last hash of the game's record.")
    rules = shapes.Rules()
    rated = BooleanField()
    void = BooleanField(help_text="True when a game comes again, as it has been made void.")
    ended_at = DateTimeField()
    metadata = DictField(help_text="What you gave when you arranged it.")
    sitters = ResultSitter(many=True)
    events = stored_events(required=False, help_text="If asked for.")


class Results(Shape):
    results = Result(many=True)
    cursor = CharField(help_text="Send it as `after`. An empty page gives the same one back.")
    next = URLField(allow_null=True, help_text="Null once you have caught up.")


class ResultsRoute(ServiceRoute):
    pool = Pool("pages of the feed", 1, waiting=32)

    @reading("list_results", answer=Results, parameters=[ResultsQuery], errors=["cursor_lost"])
    def get(self) -> HttpResponse:
        """Every game that is over, once, in the order of its commit. A void one comes again."""
        query = self.query(ResultsQuery)
        found, cursor, more = feed.read(
            after=query.get("after", feed.START),
            limit=min(query["limit"], MAX_PAGE_SIZE),
            events=query["events"],
        )
        onward = self.link("after", cursor) if more else None
        page = orjson.dumps({"results": found, "cursor": cursor, "next": onward})
        # DRF's own response refers to itself, so megabytes would wait for the garbage collector.
        return HttpResponse(page, content_type="application/json")
