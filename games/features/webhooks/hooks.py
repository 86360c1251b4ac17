"""Where webhooks take part in the service."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from common.jobs.outbox import CARRIERS
from common.jobs.runner import JOBS, Job
from games import hooks
from games.engine.events import Json
from games.engine.seats import SEATS
from games.features.webhooks import messages, turns
from games.features.webhooks.carrier import WebhookCarrier
from games.models import Game
from games.store.table import Table

hooks.PUBLISHED[:0] = ["game.started", "game.ended", turns.TYPE]
CARRIERS.append(WebhookCarrier())
JOBS.extend([Job(turns.Lookout().store_waiting), Job(messages.prune_some, seconds=3600)])


@hooks.register
class Webhooks(hooks.InGame, hooks.Listener, hooks.PersonalData):
    def at_milestone(self, table: Table) -> None:
        if table.state.terms.shared_deal and not table.state.sitters:
            return  # par's game, which is nobody's news
        if table.state.hand and table.game.status in ("", "waiting"):
            self.hear("game.started", _game(table))
        if table.state.over and (webhooks := messages.listening_for("game.ended")):
            messages.store(webhooks, "game.ended", _game(table) | _ending(table))

    def hear(self, kind: str, data: Json) -> None:
        if kind in hooks.PUBLISHED:
            messages.store(messages.listening_for(kind), kind, data)

    def spent(self, now: datetime) -> dict[str, QuerySet[Any]]:
        return {"messages": messages.spent(now)}


def _game(table: Table) -> Json:
    game, people = table.game, table.state.people
    return {
        "game": str(game.pk),
        "mode": table.state.settings.mode,
        "club": str(game.club_id) if game.club_id else None,
        "players": {seat: people[seat].player if seat in people else None for seat in SEATS},
    }


def _ending(table: Table) -> Json:
    state = table.state
    ending = {"status": state.status, "reason": state.end_reason}
    if state.terms.shared_deal:  # others have yet to play this deal
        return ending | dict.fromkeys(("winner", "scores", "log_hash"))
    return ending | {
        "winner": state.winner,
        "scores": state.scores,
        # `table.game` still has the hash from before these events.
        "log_hash": Game.objects.values_list("log_hash", flat=True).get(pk=table.game.pk),
    }
