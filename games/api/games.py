"""Creating, listing and reading games."""

from collections.abc import Callable
from hashlib import blake2b, sha256
from uuid import UUID

import msgspec
import orjson
from django.db.models import QuerySet
from django.http import HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from clubs.api.base import Route
from clubs.membership.clubs import membership_of
from common import pools
from common.api import minimal
from common.api.base import BaseRoute
from common.api.openapi import Json, operation, page_of
from games.api import inputs
from games.api.base import AT_THE_TABLE, TableRoute, game_creation, view_operation
from games.api.event_shapes import EventPage
from games.api.shapes import GameSummary
from games.engine.settings import Settings
from games.models import Game
from games.play import moves, tables
from games.play.access import readable
from games.play.history import listed_games
from games.play.rendering import rating_changes, show_event, show_summary, show_view
from games.store import log
from games.store.table import Table

CREATING = ("not_a_member", "limit_reached")


def _settings_digest(route: Route) -> str:
    """Of what differs from the defaults, so that a new setting or option changes no digest."""
    body, usual = route.body(inputs.NewGame), vars(Settings())
    asked = {name: value for name, value in vars(body["settings"]).items() if value != usual[name]}
    asked["rules"] = body["settings"].rules.chosen
    text = orjson.dumps([asked, body["club_id"]], msgspec.to_builtins, orjson.OPT_SORT_KEYS)
    return sha256(text).hexdigest()


class GamesRoute(TableRoute):
    @operation(
        "list_games",
        answer=page_of(GameSummary),
        parameters=[inputs.GamesQuery],
        errors=["not_found"],
    )
    def get(self) -> Json:
        """The caller's games, or a club's, newest first."""
        query = self.query(inputs.GamesQuery)
        if "club" in query:
            query["club"] = membership_of(self.player, query["club"]).club_id
        filters = {name: query[name] for name in ("club", "status", "mode") if query.get(name)}
        games = listed_games(None if "club" in filters else self.player, **filters)
        return page_of_games(self, games, self.player.pk)

    @pools.on(pools.NEW_GAMES)
    @game_creation(
        "create_game",
        body=inputs.NewGame,
        digest=_settings_digest,
        errors=CREATING,
        example={"mode": "solo", "pace": "fast", "rules": {"jokers": True}},
    )
    def post(self, body: Json) -> Json:
        """Open a table. Solo is dealt at once; Duo waits for a partner, a `table` for anyone."""
        return self.view(tables.create_game(host=self.player, **body))


class GameRoute(TableRoute):
    @view_operation(
        "get_game",
        parameters=[
            OpenApiParameter(
                "If-None-Match", location=OpenApiParameter.HEADER, description="An earlier `ETag`."
            ),
            OpenApiParameter("ETag", location=OpenApiParameter.HEADER, response=[200, 304]),
        ],
        errors=["not_found"],
        also={304: OpenApiResponse(description="The view is still the one with that ETag.")},
    )
    def get(self, game_id: UUID) -> Json | HttpResponseBase:
        """The table as the caller may see it."""
        if minimal.is_asked_for(self.request):
            return self.view(self.table)
        body = orjson.dumps(show_view(self.table, self.player.pk, self.order))
        etag = f'"{blake2b(body, digest_size=16).hexdigest()}"'
        headers = {"ETag": etag, "Cache-Control": "private, no-cache"}
        response = HttpResponse(body, content_type="application/json", headers=headers)
        cached = get_conditional_response(self.request, etag=etag, response=response)
        return cached if cached and cached.status_code == 304 else response

    @view_operation(
        "change_pace",
        body=inputs.PaceChange,
        errors=[*AT_THE_TABLE, "limit_reached"],
        example={"pace": "instant"},
    )
    def patch(self, game_id: UUID, body: Json) -> Json:
        """Change how long the bots pause before a move, or lock or unlock a table."""
        return self.view(moves.change_table(table=self.table, player=self.player, **body))


class EventsRoute(Route):
    pool = pools.EVENTS

    @operation(
        "list_events", answer=EventPage, parameters=[inputs.EventsQuery], errors=["not_found"]
    )
    def get(self, game_id: UUID) -> Json:
        """The log as the caller may see it, oldest first. Fields are hidden, never events."""
        return page_of_events(self, self.player.pk, lambda: readable(game_id, self.player))


def page_of_events(route: BaseRoute, viewer: UUID, load: Callable[[], Table]) -> Json:
    query, table = route.query(inputs.EventsQuery), load()
    state = table.state
    after = min(query["after"], state.version)
    upto = min(after + min(query["limit"], inputs.MAX_EVENTS), state.version)
    events = log.events(table.game.pk, after=after, upto=upto)
    return {
        "results": [show_event(event, state, viewer) for event in events],
        "next": route.link("after", upto) if upto < state.version else None,
    }


def page_of_games(route: BaseRoute, games: QuerySet[Game], viewer: UUID) -> Json:
    order, name = ("-listed_at", "-listed_id"), "games.Game -created_at -id"
    page = route.page(games, lambda game: game, order=order, name=name)
    changes = rating_changes(viewer, [game.pk for game in page["results"] if game.rated])
    page["results"] = [
        show_summary(game, list(game.sitters.all()), viewer, changes.get(game.pk))
        for game in page["results"]
    ]
    return page
