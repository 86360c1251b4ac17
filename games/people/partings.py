"""Passing on to the features that a player leaves a club, or blocks another."""

from typing import Any
from uuid import UUID

from django.dispatch import receiver

from clubs import signals
from clubs.models import Player
from games.hooks import FEATURES
from games.play.tables import unfinished_games
from games.store.loading import lock


@receiver(signals.leaving_club)
def leave_club(*, player: Player, club_id: UUID, banned: bool, **signal: Any) -> None:
    # All at once, since a game that ends takes the results' lock, which comes after games'.
    awaiting = (game for feature in FEATURES for game in feature.games_awaiting(player))
    lock([*unfinished_games(player), *awaiting])
    for feature in FEATURES:
        feature.leave_club(player, club_id, banned=banned)


@receiver(signals.blocked)
def keep_apart(*, player_id: UUID, other_id: UUID, **signal: Any) -> None:
    for feature in FEATURES:
        feature.keep_apart(player_id, other_id)
