"""The places that a player loses by leaving a club, or by a block.

A seat in a game that has been dealt is never taken away, since three others play on with it.
"""

from contextlib import suppress
from uuid import UUID

from clubs.models import Player
from games.engine.commands import FreeSeat
from games.hooks import tell
from games.lobby.holds import close_all, open_invites
from games.lobby.models import Invite, InviteStatus
from games.models import Game, Sitter
from games.play.changes import locked
from games.play.tables import leaving, unfinished_games
from games.store.loading import lock
from games.store.table import DamagedGame


def leave_club(player: Player, club_id: UUID) -> None:
    """The player's games, and those that they are invited to, are locked."""
    close_all(Invite.objects.filter(player=player, club=club_id), InviteStatus.CANCELLED)
    in_the_club = Game.objects.filter(pk__in=unfinished_games(player), club=club_id)
    for game_id in list(in_the_club.values_list("pk", flat=True)):
        with suppress(DamagedGame), locked(game_id) as table:
            not_dealt = table.state.status == "waiting" or table.state.reservation_of(
                str(player.pk)
            )
            if not_dealt and (command := leaving(table, player)):
                table.perform(command)


def keep_apart(player_id: UUID, blocked_id: UUID) -> None:
    """Where the two are about to meet, one stays away: the blocked one, unless already seated."""
    shared = _games_of(player_id) & _games_of(blocked_id)
    lock(shared)
    for game_id in shared:
        with suppress(DamagedGame), locked(game_id) as table:
            for going in (blocked_id, player_id):
                if seat := table.state.reservation_of(str(going)):
                    table.perform(FreeSeat(seat))
                    tell("reservation.cancelled", {"game": str(game_id), "player": str(going)})
                    break
                if (invited := open_invites(game_id).filter(player=going)).exists():
                    close_all(invited, InviteStatus.CANCELLED)
                    break


def _games_of(player_id: UUID) -> set[UUID]:
    """Where the player has a seat, a reservation or an invite."""
    places = Sitter.objects.filter(player=player_id, unfinished=True, until_seq=None)
    invites = Invite.objects.filter(player=player_id).with_status(InviteStatus.PENDING)
    return {*places.values_list("game", flat=True), *invites.values_list("game", flat=True)}
