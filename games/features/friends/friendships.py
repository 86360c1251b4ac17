"""Asking, accepting and parting. Each change locks both players, so a race has one outcome."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from clubs.accounts.accounts import holding, lock_player
from clubs.models import Block, Player
from common import limits
from common.problems import Problem, invalid, not_found
from games import notify
from games.features.friends.models import FriendRequest

NEW_REQUESTS = limits.rate("friend requests", 60, 3600)
FRIENDS = limits.cap("friends and requests for one player", 500)
UNANSWERED = limits.cap("unanswered friend requests to one player", 200)


def listed_for(player: Player) -> QuerySet[FriendRequest]:
    """One row for each friend, and for each request that the player has sent or may answer."""
    received = Q(other=player, accepted_at=None, hidden=False)
    return FriendRequest.objects.filter(Q(player=player) | received).select_related(
        "player", "other"
    )


def are_friends(player_id: UUID, other_id: UUID) -> bool:
    return _between(player_id, other_id).exclude(accepted_at=None).exists()


def ask(*, player: Player, other_id: UUID) -> None:
    """Or accept, if they have asked. One who is blocked is answered just as anyone else is."""
    if other_id == player.pk:
        raise invalid("player_id", "You cannot be your own friend.", "yourself")
    with holding([player.pk, other_id]):
        lock_player(player)
        if not Player.objects.filter(pk=other_id, erased_at=None).exists():
            raise not_found("player")
        if player.blocks.filter(blocked=other_id).exists():
            raise Problem("forbidden", "A block of yours keeps you apart.", "blocked")
        hidden = Block.objects.filter(player=other_id, blocked=player).exists()
        both = _between(player.pk, other_id)
        is_answer = both.filter(player=other_id, hidden=False).exists()
        if not both.filter(player=player).update(hidden=hidden):
            _make_room(player, other_id, is_answer=is_answer)
            FriendRequest.objects.create(player=player, other_id=other_id, hidden=hidden)
        if not hidden and both.count() == 2:
            both.filter(accepted_at=None).update(accepted_at=timezone.now(), hidden=False)
        notify.changed(player.pk, other_id)


def part(*, player_id: UUID, other_id: UUID) -> None:
    """Decline, withdraw or end it."""
    with holding([player_id, other_id]):
        # A hidden request stays, or its vanishing would tell its sender of the block.
        _between(player_id, other_id).exclude(player=other_id, hidden=True).delete()


def forget(player: Player) -> None:
    FriendRequest.objects.filter(Q(player=player) | Q(other=player)).delete()


def _make_room(player: Player, other_id: UUID, *, is_answer: bool) -> None:
    FRIENDS.check(FriendRequest.objects.filter(player=player).count)
    if not is_answer:
        UNANSWERED.check(
            FriendRequest.objects.filter(other=other_id, accepted_at=None, hidden=False).count
        )
        NEW_REQUESTS.spend(player.pk)


def _between(one: UUID, other: UUID) -> QuerySet[FriendRequest]:
    return FriendRequest.objects.filter(Q(player=one, other=other) | Q(player=other, other=one))
