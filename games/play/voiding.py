"""Making a game void: it keeps its log, and counts for nothing."""

from uuid import UUID

from common.history import Change, because
from common.problems import Problem
from games.hooks import InGame, tell
from games.models import Voiding
from games.play.changes import locked
from games.play.endings import result_of
from games.store import results


def void_game(*, game_id: UUID, reason: str) -> Change | None:
    """It cannot be undone. It reads and writes the same rows however many games came later."""
    with locked(game_id) as table:
        game, state = table.game, table.state
        if state.terms.shared_deal:
            detail = "A tournament's board cannot be made void. Staff can strike its entrant."
            raise Problem("forbidden", detail, "shared_deal")
        if not state.over:
            raise Problem(
                "game_not_over", "Only a game that is over can be made void. End it first."
            )
        if game.void:
            return None
        results.lock()
        voiding = Voiding.objects.create(game=game, after_id=results.after().latest("pk").game_id)
        game.void = True
        game.save(update_fields=["void"])
        results.restate_figures(game, state)
        for hook in InGame.all():
            hook.at_voiding(table, voiding)
        tell("game.voided", result_of(game_id, void=True))
    return Change("Made void.", because(reason))
