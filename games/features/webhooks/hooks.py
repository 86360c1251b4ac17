"""Where webhooks take part in the service."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from clubs.models import Club, Player
from common.jobs.outbox import CARRIERS
from common.jobs.runner import JOBS, Job
from games import hooks
from games.engine.events import Json
from games.engine.facts import SeatAway
from games.features.webhooks import demo, messages, turns
from games.features.webhooks.carrier import WebhookCarrier
from games.play.access import is_sealed
from games.play.endings import opening_of, result_of
from games.store.table import Table

hooks.PUBLISHED[:0] = ["game.started", "game.ended", turns.TYPE, "seat.away"]
CARRIERS.append(WebhookCarrier())
JOBS.extend([Job(turns.Lookout().store_waiting), Job(messages.prune_some, seconds=3600)])
JOBS.append(Job(turns.Lookout().store_reminders, seconds=15))


@hooks.register
class Webhooks(hooks.InGame, hooks.Listener, hooks.PersonalData, hooks.InDemo):
    def fill(self, club: Club, members: Sequence[Player]) -> None:
        demo.fail()

    def after_milestone(self, table: Table) -> None:
        if table.state.terms.shared_deal and not table.state.sitters:
            return  # par's game, which is nobody's news
        if table.state.hand and table.game.status in ("", "waiting"):
            self.hear("game.started", opening_of(table))
        for event in table.unsaved:
            if isinstance(away := event.data, SeatAway):
                player = table.state.people[away.seat].player
                whose = {"game": str(table.game.pk), "seat": away.seat, "player": player}
                self.hear("seat.away", whose)
        if table.state.over and (webhooks := messages.listening_for("game.ended")):
            result = result_of(table.game.pk)
            # Others have yet to play this deal.
            if table.state.terms.shared_deal or is_sealed(table.game):
                result |= dict.fromkeys(("winner", "scores", "log_hash"))
            messages.store(webhooks, "game.ended", result)

    def hear(self, kind: str, data: Json) -> None:
        if kind in hooks.PUBLISHED:
            messages.store(messages.listening_for(kind), kind, data)

    def spent(self, now: datetime) -> dict[str, QuerySet[Any]]:
        return {"messages": messages.spent(now)}
