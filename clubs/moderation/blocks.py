"""Blocks, which keep two players apart."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Q, QuerySet

from clubs import signals
from clubs.accounts.accounts import holding, lock_player
from clubs.models import Block, Player
from common import limits
from common.db import write_transaction
from common.problems import Problem, invalid, not_found


def block(*, player: Player, other_id: UUID) -> None:
    if other_id == player.pk:
        raise invalid("player_id", "You cannot block yourself.", "yourself")
    # Both, so that neither sits down with the other while the block is being made.
    with holding([player.pk, other_id]):
        lock_player(player)
        if not Player.objects.filter(pk=other_id, erased_at=None).exists():
            raise not_found("player")
        if not player.blocks.filter(blocked=other_id).exists():
            limits.BLOCKS.check(player.blocks.count)
            Block.objects.create(player=player, blocked_id=other_id)
            signals.blocked.send(Block, player_id=player.pk, other_id=other_id)


def unblock(*, player: Player, other_id: UUID) -> None:
    with write_transaction():
        player.blocks.filter(blocked=other_id).delete()


def forget(*, player: Player) -> None:
    """For an account that is being deleted."""
    Block.objects.filter(Q(player=player) | Q(blocked=player)).delete()


def any_between(player_id: UUID, others: Collection[UUID | str]) -> bool:
    """Whether the player blocks one of `others`, or one of them blocks the player."""
    return _between(player_id, others).exists()


def refuse_if_between(player_id: UUID, others: Collection[UUID | str], *, asker: UUID) -> None:
    """Refuse if a block stands between them. Only the one who made it is told so."""
    blockers = set(_between(player_id, others).values_list("player", flat=True))
    if asker in blockers:
        raise Problem("forbidden", "A block of yours keeps you apart.", "blocked")
    if blockers:
        who = "You" if asker == player_id else "That player"
        raise Problem("forbidden", f"{who} cannot be seated there.", "not_welcome")


def _between(player_id: UUID, others: Collection[UUID | str]) -> QuerySet[Block]:
    either_way = Q(player=player_id, blocked__in=others) | Q(player__in=others, blocked=player_id)
    return Block.objects.filter(either_way)
