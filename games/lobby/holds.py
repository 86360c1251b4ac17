"""The invites that hold a table's seats. Whoever changes one has locked its game."""

from uuid import UUID

from django.utils import timezone

from games import notify
from games.lobby.models import Invite, InviteQuerySet, InviteStatus


def open_invites(game_id: UUID) -> InviteQuerySet:
    return Invite.objects.filter(game=game_id).with_status(InviteStatus.PENDING)


def close_all(invites: InviteQuerySet, status: InviteStatus) -> None:
    """Those that are still open. One whose time ran out first is marked as expired."""
    for invite in invites.filter(status=InviteStatus.PENDING):
        lapsed = invite.status_now == InviteStatus.EXPIRED
        mark(invite, InviteStatus.EXPIRED if lapsed else status)


def mark(invite: Invite, status: InviteStatus) -> None:
    invite.status, invite.closed_at = status, timezone.now()
    invite.save(update_fields=["status", "closed_at"])
    notify.changed(invite.game_id, invite.host_id, invite.player_id)
