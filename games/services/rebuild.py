"""Make the projections and snapshots again, from the log alone."""

from collections import Counter, defaultdict
from uuid import UUID

from django.db import IntegrityError

from clubs.models import Player
from common.db import write_transaction
from games.engine.evolve import replay
from games.models import Game, Standing
from games.services.access import games_of
from games.store import log, projection


def rebuild_game(game_id: UUID) -> None:
    with write_transaction():
        game = Game.objects.filter(pk=game_id)
        list(game.select_for_update(no_key=True).values_list("pk"))
        stored = list(log.hashed_events(game_id))
        state = replay(event for event, _ in stored)
        columns, scoresheet = projection.game_columns(state), projection.scoresheet_column(state)
        game.update(
            **columns,
            log_hash=stored[-1][1],
            scoresheet=scoresheet,
            checksum=projection.checksum(game_id, columns["snapshot"], scoresheet),
            sweep_at=columns["due_at"],
        )


def rebuild_standings(player: Player) -> None:
    """Run it after the player's games are rebuilt."""
    try:
        _replace_standings(player)
    except IntegrityError:
        _replace_standings(player)  # their first game in some club ended meanwhile


def _replace_standings(player: Player) -> None:
    with write_transaction():
        # Deleting first holds the rows, so a game that ends meanwhile is added afterwards.
        player.standings.all().delete()
        Standing.objects.bulk_create(
            Standing(player=player, club_id=club_id, **figures)
            for club_id, figures in standings_from_games(player).items()
        )


def standings_from_games(player: Player) -> dict[UUID | None, Counter[str]]:
    """What the player's standings should be, by club."""
    totals: dict[UUID | None, Counter[str]] = defaultdict(Counter)
    for game in games_of(player).filter(status="finished").iterator(chunk_size=200):
        if figures := projection.standings(log.state_of(game)).get(player.pk):
            totals[game.club_id].update(figures)
    return totals
