"""Giving a player a seat, however they came to the table. The caller has locked the game."""

from uuid import UUID

from clubs.models import Membership, Player
from clubs.services import blocks
from common.problems import Problem
from games.engine.commands import Start
from games.engine.seating import is_free, seats_open_to
from games.engine.seats import Seat
from games.lobby.holds import close_all, open_invites
from games.lobby.models import Invite, InviteStatus, Rematch, Removal
from games.services import tables
from games.store.table import Table

#: The host's partner first.
FILLING_ORDER: tuple[Seat, ...] = ("north", "west", "east", "south")


def seat_player(table: Table, player: Player, seat: Seat | None = None) -> None:
    """Sit down, or reserve a seat if the game is in play. One who has a place keeps it."""
    state, player_id = table.state, str(player.pk)
    if state.seat_of(player_id) or state.reservation_of(player_id):
        return
    check_welcome(table, player.pk)
    seat = "north" if state.settings.mode == "duo" else choose_seat(table, player.pk, seat)
    tables.take_seat(table, seat, player)
    close_all(open_invites(table.game.pk).filter(player=player), InviteStatus.ACCEPTED)
    start_if_rematch_is_ready(table)


def check_welcome(table: Table, player_id: UUID) -> None:
    state, game = table.state, table.game
    if state.settings.mode == "duo":
        _require_members(game.club_id, UUID(state.host), player_id)
    elif Removal.objects.filter(game=game.pk, player=player_id).exists():
        raise Problem("forbidden", "The host has removed this player from this table.")
    if blocks.any_between(player_id, state.holders.values()):
        raise Problem("forbidden", "A block keeps this player and someone at this table apart.")


def choose_seat(table: Table, player_id: UUID, wanted: Seat | None) -> Seat:
    """`wanted`, or the seat that the player is invited to, or the first that is free."""
    state, invites = table.state, list(open_invites(table.game.pk).values_list("seat", "player"))
    held = {seat for seat, invited in invites if invited != player_id}
    free = [seat for seat in FILLING_ORDER if is_free(state, seat) and seat not in held]
    if not free and not state.seat_of(str(player_id)):
        raise Problem("table_full", "Every seat at this table is taken, reserved or on offer.")
    if wanted is None:
        allowed = seats_open_to(state, str(player_id))
        invited_to = [seat for seat, invited in invites if invited == player_id]
        choices = [seat for seat in free if seat in allowed] or list(allowed)
        wanted = next((seat for seat in choices if seat in invited_to), choices[0])
    if wanted not in free:
        how = "held by an invite" if wanted in held else "taken"
        raise Problem("seat_taken", f"{wanted.title()} is {how}.")
    return wanted


def start_if_rematch_is_ready(table: Table) -> None:
    """A rematch starts once all who were invited have sat."""
    state, game_id = table.state, table.game.pk
    if state.status == "waiting" and state.settings.mode == "table":
        seated = [UUID(sitter.player) for sitter in state.sitters]
        awaited = Invite.objects.filter(game=game_id).exclude(player__in=seated)
        if Rematch.objects.filter(game=game_id).exists() and not awaited.exists():
            table.perform(Start())


def _require_members(club_id: UUID | None, host_id: UUID, player_id: UUID) -> None:
    # Locked, so a removal comes wholly before this transaction or wholly after it.
    rows = Membership.objects.current().filter(club=club_id, player__in=(host_id, player_id))
    members = {row.player_id for row in rows.order_by("pk").select_for_update(of=("self",))}
    if host_id not in members:
        raise Problem("not_a_member", "The host is no longer a member of this table's club.")
    if player_id not in members:
        raise Problem("not_a_member", "The invited player is not a member of this table's club.")
