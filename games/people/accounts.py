"""Deleting an account, which reaches into both games and clubs."""

from clubs.accounts import accounts
from clubs.membership import clubs
from clubs.models import IdempotencyKey, Player
from clubs.moderation import blocks, reports, sanctions
from common import history
from common.db import write_transaction
from games.hooks import PersonalData, tell
from games.people.partings import withdraw


def delete_account(*, player: Player) -> None:
    """Take the player out of unfinished games and clubs, and erase their name. Logs stay whole."""
    with write_transaction():
        held = Player.objects.select_for_update(no_key=True).get(pk=player.pk)
        # For the operator, who may have to revoke a token at the provider.
        identities = list(held.identities.order_by("created_at").values("issuer", "subject"))
        withdraw(player)
        for hook in PersonalData.all():
            hook.forget(player)
        IdempotencyKey.objects.filter(player=player).delete()
        clubs.leave_all_clubs(player=player)
        blocks.forget(player=player)
        reports.forget(player=player)
        history.of(Player, [player.pk]).update(details="")
        sanctions.outlive(held)
        accounts.erase(player=player)
        if not held.erased_at:  # two requests may race
            whom = {"player": str(player.pk), "external_id": held.external_id}
            tell("player.deleted", whom | {"identities": identities})
