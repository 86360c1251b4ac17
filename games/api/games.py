"""Creating, listing and reading games."""

from hashlib import blake2b
from uuid import UUID

import orjson
from django.http import HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.base import Route
from clubs.services.clubs import membership_of
from common.api.openapi import operation, page_of
from games.api import inputs
from games.api.base import AT_THE_TABLE, TableRoute, view_operation
from games.api.event_shapes import EventPage
from games.api.shapes import GameSummary
from games.models import Game
from games.services import invites, moves, tables
from games.services.access import games_of, readable
from games.services.rendering import show_event, show_summary, show_view
from games.store import log

_CREATING = ("not_a_member", "idempotency_key_reused", "limit_reached")


class GamesRoute(TableRoute):
    @operation(
        "list_games",
        answer=page_of(GameSummary),
        parameters=[inputs.GamesQuery],
        errors=["not_found"],
    )
    def get(self, request: Request) -> Response:
        """The caller's games, or a club's, newest first."""
        query = self.query(inputs.GamesQuery)
        if "club" in query:
            games = Game.objects.filter(club=membership_of(self.player, query["club"]).club)
        else:
            games = games_of(self.player)
        if statuses := query.get("status"):
            games = games.filter(status__in=statuses)
        if "mode" in query:
            games = games.filter(mode=query["mode"])
        return self.page(
            games.select_related("host", "partner"),
            lambda game: show_summary(log.table_of(game), self.player.pk),
            order=("-created_at", "-id"),
        )

    @view_operation(
        "create_game",
        body=inputs.NewGame,
        status=201,
        parameters=[inputs.IDEMPOTENCY_KEY],
        errors=_CREATING,
        example={"mode": "solo", "pace": "fast", "rules": {"jokers": True}},
    )
    def post(self, request: Request) -> Response:
        """Open a table. Solo is dealt at once; Duo waits for an invited partner."""
        body, key = self.body(inputs.NewGame), inputs.idempotency_key(request)
        return self.view(tables.create_game(host=self.player, idempotency_key=key, **body), 201)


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
    def get(self, request: Request, game_id: UUID) -> HttpResponseBase:
        """The table as the caller may see it."""
        body = orjson.dumps(show_view(readable(game_id, self.player), self.player.pk, self.order))
        etag = f'"{blake2b(body, digest_size=16).hexdigest()}"'
        headers = {"ETag": etag, "Cache-Control": "private, no-cache"}
        response = HttpResponse(body, content_type="application/json", headers=headers)
        cached = get_conditional_response(request._request, etag=etag, response=response)
        return cached if cached and cached.status_code == 304 else response

    @view_operation(
        "change_pace", body=inputs.PaceChange, errors=AT_THE_TABLE, example={"pace": "instant"}
    )
    def patch(self, request: Request, game_id: UUID) -> Response:
        """Change how long the bots pause before a move."""
        body = self.body(inputs.PaceChange)
        return self.view(moves.change_pace(game_id=game_id, player=self.player, **body))


class RematchRoute(TableRoute):
    @view_operation(
        "create_rematch",
        status=201,
        parameters=[inputs.IDEMPOTENCY_KEY],
        errors=["not_found", "forbidden", "game_not_over", *_CREATING],
    )
    def post(self, request: Request, game_id: UUID) -> Response:
        """Open a table with the same settings. In Duo it invites the partner."""
        self.body()
        key = inputs.idempotency_key(request)
        table = invites.rematch(game_id=game_id, player=self.player, idempotency_key=key)
        return self.view(table, 201)


class EventsRoute(Route):
    @operation(
        "list_events", answer=EventPage, parameters=[inputs.EventsQuery], errors=["not_found"]
    )
    def get(self, request: Request, game_id: UUID) -> Response:
        """The log as the caller may see it, oldest first. Fields are hidden, never events."""
        query = self.query(inputs.EventsQuery)
        state = readable(game_id, self.player).state
        after = min(query["after"], state.version)
        upto = min(after + min(query["limit"], inputs.MAX_EVENTS), state.version)
        events = log.events(game_id, after=after, upto=upto)
        return Response(
            {
                "results": [show_event(event, state, self.player.pk) for event in events],
                "next": self.link("after", upto) if upto < state.version else None,
            }
        )
