"""Deleting an account, which reaches into both games and clubs."""

from contextlib import suppress

from clubs.accounts import accounts
from clubs.membership import clubs
from clubs.models import IdempotencyKey, Player
from clubs.moderation import blocks, reports
from common.db import write_transaction
from games.hooks import PersonalData, tell
from games.people.partings import lock_games_of
from games.play.changes import locked
from games.play.tables import leaving, unfinished_games
from games.store.table import DamagedGame


def delete_account(*, player: Player) -> None:
    """Take the player out of unfinished games and clubs, and erase their name. Logs stay whole."""
    with write_transaction():
        held = Player.objects.select_for_update(no_key=True).get(pk=player.pk)
        # For the operator, who may have to revoke a token at the provider.
        identities = list(held.identities.order_by("created_at").values("issuer", "subject"))
        lock_games_of(player)
        for game_id in unfinished_games(player):
            with suppress(DamagedGame), locked(game_id) as table:
                if not table.state.over and (command := leaving(table, player)):
                    table.perform(command)
        for hook in PersonalData.all():
            hook.forget(player)
        IdempotencyKey.objects.filter(player=player).delete()
        clubs.leave_all_clubs(player=player)
        blocks.forget(player=player)
        reports.forget(player=player)
        accounts.erase(player=player)
        if not held.erased_at:  # two requests may race
            tell("player.deleted", {"player": str(player.pk), "identities": identities})
