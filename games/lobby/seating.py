"""Giving a player a seat, however they came to the table. The caller has locked the game."""

from contextlib import suppress
from uuid import UUID

from clubs.membership.clubs import is_member
from clubs.models import Player
from clubs.moderation import blocks
from common.problems import Problem
from games.engine.commands import Leave, Start
from games.engine.seating import is_free, seats_open_to
from games.engine.seats import Seat
from games.lobby.holds import close_all, open_invites
from games.lobby.models import Invite, InviteStatus, Rematch, Removal
from games.play import tables
from games.play.changes import locked
from games.store.loading import lock
from games.store.table import DamagedGame, Table

#: The host's partner first.
FILLING_ORDER: tuple[Seat, ...] = ("north", "west", "east", "south")


def seat_player(table: Table, player: Player, seat: Seat | None = None) -> None:
    """Sit down, or reserve a seat if the game is in play. One who has a place keeps it."""
    state, player_id = table.state, str(player.pk)
    if state.seat_of(player_id) or state.reservation_of(player_id):
        return
    check_welcome(table, player.pk)
    invited = open_invites(table.game.pk).filter(player=player)
    if state.locked and not invited.exists():
        raise Problem("forbidden", "The host has locked this table.", "table_locked")
    if state.settings.mode == "duo":
        seat = "north"
        _close_crossed_tables(table, player)
    else:
        seat = choose_seat(table, player.pk, seat)
    tables.take_seat(table, seat, player)
    close_all(invited, InviteStatus.ACCEPTED)
    start_if_rematch_is_ready(table)


def check_welcome(table: Table, player_id: UUID, *, by: UUID | None = None) -> None:
    """`by` is who invites the player, if they do not ask for themselves.

    The player is locked, so no ban or block of theirs can come between this and the commit.
    """
    state, game = table.state, table.game
    if state.settings.mode == "duo" and not is_member(UUID(state.host), game.club_id):
        raise Problem(
            "not_a_member",
            "The host is no longer a member of this table's club.",
            "host_not_a_member",
        )
    if game.club_id and not is_member(player_id, game.club_id):
        raise Problem("not_a_member", "Only members of this table's club can sit at it.")
    if Removal.objects.filter(game=game.pk, player=player_id).exists():
        whom = "that player" if by else "you"
        raise Problem("forbidden", f"The host has removed {whom} from this table.", "removed")
    # An invite holds a seat as a reservation does, or whoever came first would shut the other out.
    invited = open_invites(game.pk).values_list("player", flat=True)
    blocks.refuse_if_between(player_id, [*state.holders.values(), *invited], asker=by or player_id)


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
    """A rematch starts once all who were invited have sat. With nobody invited, it waits."""
    state, game_id = table.state, table.game.pk
    if state.status == "waiting" and state.settings.mode == "table":
        seated = {UUID(sitter.player) for sitter in state.sitters}
        invited = set(Invite.objects.filter(game=game_id).values_list("player", flat=True))
        if invited and invited <= seated and Rematch.objects.filter(game=game_id).exists():
            table.perform(Start())


def _close_crossed_tables(table: Table, player: Player) -> None:
    """Two who have invited each other to Duo want one game. The caller has locked both."""
    crossed = Invite.objects.filter(host=player, player=UUID(table.state.host), game__mode="duo")
    game_ids = list(crossed.with_status(InviteStatus.PENDING).values_list("game", flat=True))
    lock(game_ids)
    for game_id in game_ids:
        with suppress(DamagedGame), locked(game_id) as other:
            if other.state.status == "waiting":
                other.perform(Leave("south"))
