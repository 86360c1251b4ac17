"""Blocks, which keep two players apart."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Q

from clubs.models import Block


def any_between(player_id: UUID, others: Collection[UUID | str]) -> bool:
    """Whether the player blocks one of `others`, or one of them blocks the player."""
    either_way = Q(player=player_id, blocked__in=others) | Q(player__in=others, blocked=player_id)
    return Block.objects.filter(either_way).exists()
