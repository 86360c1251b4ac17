"""Passing on to the features that a player is suspended, leaves a club, or blocks another."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.dispatch import receiver

from clubs import signals
from clubs.models import Player
from common.api.json import show_time
from games.hooks import Partings, tell
from games.play.changes import locked
from games.play.tables import leaving, unfinished_games
from games.store.loading import lock
from games.store.table import DamagedGame


def lock_games_of(player: Player) -> None:
    """All at once, since a game that ends takes the results' lock, which comes after games'."""
    awaiting = (game for hook in Partings.all() for game in hook.games_awaiting(player))
    lock([*unfinished_games(player), *awaiting])


def withdraw(player: Player) -> None:
    """Out of every unfinished game, and everything that leads to one. The player is locked."""
    lock_games_of(player)
    for game_id in unfinished_games(player):
        with suppress(DamagedGame), locked(game_id) as table:
            if not table.state.over and (command := leaving(table, player)):
                table.perform(command)
    for hook in Partings.all():
        hook.withdraw(player)


@receiver(signals.suspended)
def shut_out(*, player: Player, **signal: Any) -> None:
    withdraw(player)
    until = player.suspended_until and show_time(player.suspended_until)
    whom = {"player": str(player.pk), "external_id": player.external_id}
    tell("player.suspended", whom | {"until": until})


@receiver(signals.leaving_club)
def leave_club(*, player: Player, club_id: UUID, **signal: Any) -> None:
    lock_games_of(player)
    for hook in Partings.all():
        hook.leave_club(player, club_id)


@receiver(signals.blocked)
def keep_apart(*, player_id: UUID, other_id: UUID, **signal: Any) -> None:
    for hook in Partings.all():
        hook.keep_apart(player_id, other_id)
