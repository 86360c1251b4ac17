"""Games and invites as a caller may see them. REST and the streams both show them from here."""

from uuid import UUID

from clubs.api.shapes import show_named, show_player
from common.api.json import show_time
from games.engine.cards import Order
from games.engine.events import Event, Json, redact
from games.engine.state import State
from games.engine.view import table_view
from games.models import Invite, InviteStatus
from games.store.log import Table

_SUMMARY = ("id", "mode", "club", "status", "rules", "version", "turn", "teams", "winner")


def show_view(table: Table, viewer: UUID, order: Order = "suit") -> Json:
    invite = None
    if table.state.status == "waiting":
        invite = table.game.invites.with_status(InviteStatus.PENDING).shown().first()
    return bare_view(table, viewer, order) | {"invite": show_invite(invite) if invite else None}


def show_summary(table: Table, viewer: UUID) -> Json:
    view, game = bare_view(table, viewer, "suit"), table.game
    return {name: view[name] for name in _SUMMARY} | {
        "created_at": show_time(game.created_at),
        "ended_at": show_time(game.ended_at) if game.ended_at else None,
        "players": {seat: shown["player"] for seat, shown in view["seats"].items()},
        "your_seat": table.state.seat_of(str(viewer)),
    }


def show_event(event: Event, state: State, viewer: UUID) -> Json:
    """`state` is the game's latest: it knows when the viewer left, if they did."""
    return redact(event, state.seat_of(str(viewer), event.seq))


def show_invite(invite: Invite) -> Json:
    return {
        "id": str(invite.pk),
        "game": str(invite.game_id),
        "club": {"id": str(invite.club_id), "name": invite.club.name},
        "host": show_player(invite.host),
        "player": show_player(invite.player),
        "rules": invite.rules,
        "turn_seconds": invite.turn_seconds,
        "status": invite.status_now,
        "expires_at": show_time(invite.expires_at),
    }


def bare_view(table: Table, viewer: UUID, order: Order) -> Json:
    """The view without its invite, which is not in the log."""
    game, state = table.game, table.state
    players = {player: show_named(player, name) for player, name in table.names.items()}
    return {
        "id": str(game.pk),
        "club": str(game.club_id) if game.club_id else None,
        "log_hash": game.log_hash,
        **table_view(state, state.seat_of(str(viewer)), players, order),
    }
