"""Passing on to the features that a player leaves a club, or blocks another."""

from typing import Any
from uuid import UUID

from django.dispatch import receiver

from clubs import signals
from clubs.models import Player
from games.hooks import Partings
from games.play.tables import unfinished_games
from games.store.loading import lock


def lock_games_of(player: Player) -> None:
    """All at once, since a game that ends takes the results' lock, which comes after games'."""
    awaiting = (game for hook in Partings.all() for game in hook.games_awaiting(player))
    lock([*unfinished_games(player), *awaiting])


@receiver(signals.leaving_club)
def leave_club(*, player: Player, club_id: UUID, **signal: Any) -> None:
    lock_games_of(player)
    for hook in Partings.all():
        hook.leave_club(player, club_id)


@receiver(signals.blocked)
def keep_apart(*, player_id: UUID, other_id: UUID, **signal: Any) -> None:
    for hook in Partings.all():
        hook.keep_apart(player_id, other_id)
