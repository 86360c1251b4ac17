"""Arranging games, watching them as a spectator does, and ending or voiding them."""

from typing import get_args
from uuid import UUID

from django.http import StreamingHttpResponse
from msgspec.inspect import type_info
from rest_framework.serializers import DictField

from clubs.models import NOTE_LENGTH, Player
from common import pools
from common.api.base import PageQuery
from common.api.fields import Body, Boolean, Choice, Id, JsonObject, Text
from common.api.openapi import Json, page_of
from common.history import Change
from common.problems import invalid, not_found
from games.api import inputs, streams
from games.api.event_shapes import EventPage
from games.api.games import page_of_events, page_of_games
from games.api.history import GameRecord
from games.api.rules import strict_field
from games.api.shapes import GameSummary, GameView
from games.engine.presets import PRESETS
from games.engine.seats import SEATS
from games.engine.settings import ReadySeconds, Settings
from games.engine.state import Status
from games.features.service import arranged, keys, metadata
from games.features.service.hooks import STREAMS
from games.features.service.metadata import MOST_BYTES
from games.features.service.routes.base import ServiceRoute, reading, writing
from games.live.feed import Reader
from games.lobby import arranging
from games.play import history, tables
from games.play.access import is_sealed, unsealed
from games.play.rendering import show_view
from games.play.voiding import void_game
from games.store.loading import game_row
from games.store.table import Table

SeatedIds = type(
    "SeatedIds", (Body,), {seat: Id(required=False, allow_null=True) for seat in SEATS}
)


class NewArrangedGame(inputs.GameOptions):
    mode = Choice(["table"], default="table")
    seats = SeatedIds(help_text="Each person's id. The other seats get bots.")
    rated = Boolean(default=False, help_text="For four registered people, and a rated preset.")
    ready_seconds = strict_field(
        type_info(ReadySeconds),
        default=None,
        allow_null=True,
        help_text="How long it waits for each person to be ready. With none it is dealt at once.",
    )
    metadata = JsonObject(
        MOST_BYTES,
        required=False,
        help_text=f"Up to {MOST_BYTES} bytes, which only you see.",
    )

    def validate(self, attrs: Json) -> Json:
        seats = {seat: player for seat, player in attrs.pop("seats").items() if player}
        own = {"seats": seats, "rated": attrs.pop("rated"), "metadata": attrs.pop("metadata", None)}
        preset = attrs.get("preset", "standard")
        asked = super().validate(attrs | {"arranged": True})
        for place, (seat, player) in enumerate(seats.items()):
            if player in list(seats.values())[:place]:
                raise invalid(f"seats.{seat}", "That player has another seat.", "seated_twice")
        if len(seats) < (least := len(SEATS) if own["rated"] else 1):
            detail = "A rated game needs four people." if own["rated"] else "Seat one or more."
            raise invalid("seats", detail, "too_few_people", min=least)
        if own["rated"]:
            arranging.check_rated(preset)
            _check_fit_to_rate(asked["settings"], preset)
        return asked | own


def _check_fit_to_rate(settings: Settings, preset: str) -> None:
    faults = {
        "rules": settings.rules != PRESETS[preset].rules,
        "turn_seconds": settings.turn_seconds is None,
        "hints": settings.hints,
    }
    for field in (name for name, wrong in faults.items() if wrong):
        detail = "A rated game has a clock, no hints and its preset's own rules."
        raise invalid(field, detail, "not_when_rated")


class Ruling(Body):
    reason = Text(max_length=NOTE_LENGTH, help_text="It goes in the staff history.")


class WatchedGamesQuery(PageQuery):
    status = inputs.WordList(get_args(Status), required=False)
    player = Id(required=False, help_text="Those that this player has sat at.")
    club = Id(required=False)


class WatchedGame(GameView):
    """The table as a spectator sees it."""

    home = "/api/v1/service/games"
    metadata = DictField(help_text="What you gave when you arranged it.")


class WatchedSummary(GameSummary):  # type: ignore[valid-type,misc]
    metadata = DictField()


class _GameRoute(ServiceRoute):
    def table(self, game_id: UUID | None = None) -> Table:
        """By default, the one in the path. A sealed board is hidden, as it is from a spectator."""
        row = game_row(game_id or self.kwargs["game_id"])
        if row is None or is_sealed(row.game):
            raise not_found("game")
        return row.table()

    def view(self, game_id: UUID | None = None) -> Json:
        view = show_view(self.table(game_id), self.key.pk)
        metadata.attach([view], by="id")
        return view


class GamesRoute(_GameRoute):
    writes = "games"

    @reading("find_games", answer=page_of(WatchedSummary), parameters=[WatchedGamesQuery])
    def get(self) -> Json:
        """The games that match every filter that is given, newest first."""
        query = self.query(WatchedGamesQuery)
        player = Player(pk=query["player"]) if "player" in query else None
        games = history.listed_games(player, club=query.get("club"), status=query.get("status", ()))
        page = page_of_games(self, unsealed(games), self.key.pk)
        metadata.attach(page["results"], by="id")
        return page

    @pools.on(pools.NEW_GAMES)
    @writing(
        "arrange_game",
        body=NewArrangedGame,
        answer=WatchedGame,
        status=201,
        again=_GameRoute.view,
        lasting=True,
        errors=["not_a_member"],
        example={"seats": {"south": "c3a94e10-6f2b-4d85-9a07-2be41d7c58f9"}, "ready_seconds": 60},
    )
    def post(self, body: Json) -> Json:
        """Open a `table` with no host and no code, with your players in their seats."""
        game = arranged.open_game(**body, by=self.program).game
        self.note(game, Change("Arranged."))
        return self.view(game.pk)


class GameRoute(_GameRoute):
    @reading("watch_game", answer=WatchedGame, errors=["not_found"])
    def get(self, game_id: UUID) -> Json:
        """The table as a spectator sees it."""
        return self.view()


class EventsRoute(_GameRoute):
    pool = pools.EVENTS

    @reading(
        "watch_events", answer=EventPage, parameters=[inputs.EventsQuery], errors=["not_found"]
    )
    def get(self, game_id: UUID) -> Json:
        """The log as a spectator sees it, oldest first."""
        return page_of_events(self, self.key.pk, self.table)


class StreamRoute(_GameRoute):
    pool = pools.STREAMS

    @streams.game_stream_operation("watch_stream", "forbidden")
    def get(self, game_id: UUID) -> StreamingHttpResponse:
        """The game's stream, as a spectator gets it."""
        reader = Reader(self.key.pk, self.key.digest, keys.still_good, needs_a_club=False)
        return streams.stream(self, streams.game_feed(self, reader, self.table), STREAMS)


class RecordRoute(_GameRoute):
    pool = pools.RECORDS

    @reading("watch_record", answer=GameRecord, errors=["not_found", "game_not_over"])
    def get(self, game_id: UUID) -> Json:
        """The whole unredacted log, once the game is over."""
        return history.record_of(self.table())


class EndRoute(_GameRoute):
    writes = "moderate"

    @writing(
        "end_game",
        body=Ruling,
        answer=WatchedGame,
        again=_GameRoute.view,
        errors=["game_over"],
        example={"reason": "The event was called off."},
    )
    def post(self, game_id: UUID, body: Json) -> Json:
        """Abandon the game. It rates nobody but a player who has forfeited."""
        self.note(self.table().game, tables.end_game(game_id=game_id, **body))
        return self.view()


class VoidRoute(_GameRoute):
    writes = "moderate"

    @writing(
        "void_game",
        body=Ruling,
        answer=WatchedGame,
        again=_GameRoute.view,
        errors=["game_not_over"],
        example={"reason": "Two accounts of one person."},
    )
    def post(self, game_id: UUID, body: Json) -> Json:
        """Take a game that is over out of all statistics, and give its ratings back."""
        self.note(self.table().game, void_game(game_id=game_id, **body))
        return self.view()
