"""Setting a damaged game aside. No event can be added to its log, so it cannot be ended."""

from uuid import UUID

from common.db import write_transaction
from common.history import Change
from common.problems import Problem
from games.models import Game, Sitter
from games.repair.audit import audit_game
from games.repair.rebuild import NotRebuilt, rebuild_game
from games.store.loading import lock


def set_aside(*, game_id: UUID) -> Change | None:
    """Take the game out of lists, caps and the schedule. Its log and its row stay as evidence."""
    with write_transaction():
        lock([game_id])
        if audit_game(game_id, standings=False).ok:
            raise Problem("forbidden", "It passes its audit. Only a damaged game is set aside.")
        if not Game.objects.filter(pk=game_id, set_aside=False).update(
            set_aside=True, sweep_at=None
        ):
            return None
        Sitter.objects.filter(game=game_id).update(unfinished=False)
    return Change("Set aside.")


def bring_back(*, game_id: UUID) -> Change | None:
    """Rebuild the game, once its log is sound again."""
    if not Game.objects.filter(pk=game_id, set_aside=True).exists():
        return None
    try:
        rebuild_game(game_id)
    except NotRebuilt as refusal:
        raise Problem("forbidden", str(refusal)) from None
    return Change("Brought back.")
