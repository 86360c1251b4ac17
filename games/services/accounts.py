"""Deleting an account, which reaches into both games and clubs."""

from clubs.models import Player
from clubs.services import accounts, clubs
from common.db import write_transaction
from games.engine.commands import Leave
from games.models import InviteStatus
from games.services.changes import close_open_invite, locked
from games.services.tables import unfinished_games


def delete_account(*, player: Player) -> None:
    """Take the player out of unfinished games and clubs, and erase their name. Logs stay whole."""
    with write_transaction():
        Player.objects.select_for_update(no_key=True).get(pk=player.pk)
        invited = player.invites.filter(status=InviteStatus.PENDING)
        for game_id in sorted({*unfinished_games(player), *invited.values_list("game", flat=True)}):
            with locked(game_id) as table:
                seat = table.state.seat_of(str(player.pk))
                if seat and not table.state.over:
                    table.perform(Leave(seat))
                elif invited.filter(game=game_id).exists():
                    close_open_invite(game_id, InviteStatus.DECLINED)
        clubs.leave_all_clubs(player=player)
        accounts.erase(player=player)
