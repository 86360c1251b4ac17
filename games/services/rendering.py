"""Games as a caller may see them. REST and the streams both show them from here."""

from collections.abc import Iterable, Sequence
from uuid import UUID

import orjson

from clubs.api.shapes import show_named, show_player
from common.api.json import show_time
from games.engine.cards import Order
from games.engine.events import Event, Json, redact
from games.engine.rules import Rules
from games.engine.seats import SEATS
from games.engine.state import State
from games.engine.view import show_sitter, table_view
from games.models import Game, Sitter
from games.services.features import FEATURES
from games.store.table import Table


def show_view(table: Table, viewer: UUID, order: Order = "suit") -> Json:
    return bare_view(table, viewer, order) | feature_fields(table, viewer)


def bare_view(table: Table, viewer: UUID, order: Order) -> Json:
    """The part of the view that comes from the log."""
    game, state = table.game, table.state
    players = {player: show_named(player, name) for player, name in table.names.items()}
    view = {
        "id": str(game.pk),
        "club": str(game.club_id) if game.club_id else None,
        "log_hash": game.log_hash,
        **table_view(state, state.seat_of(str(viewer)), players, order),
    }
    if game.scoresheet:  # already JSON, and in a long game most of the view
        view["scoresheet"] = orjson.Fragment(game.scoresheet)
    return view


def feature_fields(table: Table, viewer: UUID) -> Json:
    return joined(table, (feature.view_fields(table, viewer) for feature in FEATURES))


def joined(table: Table, parts: Iterable[Json]) -> Json:
    """The features' fields together. `revision` counts the events and all their own changes."""
    fields: Json = {}
    revision = table.state.version
    for part in parts:
        fields |= part
        revision += part.get("revision", 0)
    fields["revision"] = revision
    return fields


def show_summary(game: Game, sitters: Sequence[Sitter], viewer: UUID) -> Json:
    """From the rows alone, so a list decodes no state and a damaged game does not break it."""
    sitters = [each for each in sitters if not each.reserved]
    held = (each.seat for each in sitters if each.player_id == viewer and not each.until_seq)
    return {
        "id": str(game.pk),
        "mode": game.mode,
        "club": str(game.club_id) if game.club_id else None,
        "status": game.status,
        "rules": show_rules(game.rules),
        "version": game.version,
        **game.summary,
        "winner": game.winner or None,
        "created_at": show_time(game.created_at),
        "ended_at": show_time(game.ended_at) if game.ended_at else None,
        "players": dict.fromkeys(SEATS) | {each.seat: show_player(each.player) for each in sitters},
        "sitters": [
            show_sitter(each.seat, show_player(each.player), each.from_seq, each.until_seq)
            for each in sitters
        ],
        "your_seat": next(held, None),
    }


def show_rules(stored: Json) -> Json:
    """With every option, also for rules that were stored before it existed."""
    return vars(Rules()) | stored


def show_event(event: Event, state: State, viewer: UUID) -> Json:
    """`state` is the game's latest: it knows when the viewer sat down and left."""
    return redact(event, state.seat_of(str(viewer), event.seq))
