"""Games as a caller may see them. REST and the streams both show them from here."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any
from uuid import UUID

import orjson

from clubs.api.shapes import show_named, show_player
from common.api.json import show_time
from games.engine import shown
from games.engine.cards import Order
from games.engine.events import Event, Json, redact
from games.engine.forms import Id, Time, described, named
from games.engine.rules import Rules
from games.engine.seats import SEATS, Seat
from games.engine.state import State
from games.engine.view import show_sitter, table_view
from games.hooks import InView, Rater
from games.models import Game
from games.store.table import Table


class GameSummary(shown.Outline):
    id: Id
    club: Id | None
    void: bool
    created_at: Time
    players: Annotated[dict[Seat, shown.Player | None], named("Players")]
    your_seat: Annotated[Seat | None, described("Null if you only watch, or left.")]
    rating_change: Annotated[int | None, described("What it did to your rating, if anything.")]


class GameView(shown.TableView):
    """The table as the caller may see it."""

    id: Id
    club: Id | None
    void: Annotated[bool, described("Staff have ruled that it does not count.")]
    log_hash: Annotated[str, described("The hash of the last event.")]
    revision: Annotated[int, described("Of two views of a game, the newer has the higher.")]


def show_view(table: Table, viewer: UUID, order: Order = "suit") -> Json:
    return bare_view(table, viewer, order) | feature_fields(table, viewer)


def bare_view(table: Table, viewer: UUID, order: Order) -> Json:
    """The part of the view that comes from the log."""
    game, state = table.game, table.state
    players = {player: show_named(player, name) for player, name in table.names.items()}
    view: GameView = {
        "id": str(game.pk),
        "club": str(game.club_id) if game.club_id else None,
        "void": bool(game.void),
        "log_hash": game.log_hash,
        "revision": state.version,
        **table_view(state, state.seat_of(str(viewer)), players, order),
    }
    for seat in view["seats"].values():
        if player := seat["player"]:
            attached = orjson.loads(table.metadata.get(player["id"], "{}"))
            seat["player"] = player | {"metadata": attached}
    # The stored scoresheet is already JSON, and in a long game most of the view.
    return {
        **view,
        "scoresheet": orjson.Fragment(game.scoresheet) if game.scoresheet else view["scoresheet"],
    }


def feature_fields(table: Table, viewer: UUID) -> Json:
    return joined(table, (hook.view_fields(table, viewer) for hook in InView.all()))


def joined(table: Table, parts: Iterable[Json]) -> Json:
    """The features' fields together. `revision` counts the events and all their own changes."""
    fields: Json = {}
    revision = table.state.version + table.game.void
    for part in parts:
        fields |= part
        revision += part.get("revision", 0)
    fields["revision"] = revision
    return fields


def rating_changes(player_id: UUID, game_ids: Any) -> dict[UUID, int]:
    """`game_ids` is a list or a query."""
    raters = Rater.all()
    return raters[0].changes_of(player_id, game_ids) if raters and game_ids != [] else {}


def show_summary(
    game: Game, sitters: Sequence[Any], viewer: UUID, rating_change: int | None = None
) -> Json:
    """From the rows alone, so a list decodes no state and a damaged game does not break it."""
    sitters = [each for each in sitters if not each.reserved]
    held = (each.seat for each in sitters if each.player_id == viewer and not each.until_seq)
    row: Any = game  # whose columns hold the engine's own words
    summary: GameSummary = {
        "id": str(game.pk),
        "mode": row.mode,
        "club": str(game.club_id) if game.club_id else None,
        "void": game.void,
        "status": row.status,
        "rules": show_rules(game.rules),
        "version": game.version,
        "turn": game.summary["turn"],
        "teams": game.summary["teams"],
        "winner": row.winner or None,
        "created_at": show_time(game.created_at),
        "ended_at": show_time(game.ended_at) if game.ended_at else None,
        "players": dict.fromkeys(SEATS) | {each.seat: show_player(each.player) for each in sitters},
        "sitters": [
            show_sitter(each.seat, show_player(each.player), each.from_seq, each.until_seq)
            for each in sitters
        ],
        "your_seat": next(held, None),
        "rated": game.rated,
        "rating_change": rating_change,
    }
    return {**summary}


def show_rules(stored: Json) -> Json:
    """With every option, also for rules that were stored before it existed."""
    return vars(Rules()) | stored


def show_event(event: Event, state: State, viewer: UUID) -> Json:
    """`state` is the game's latest: it knows when the viewer sat down and left."""
    return redact(event, state.seat_of(str(viewer), event.seq))
