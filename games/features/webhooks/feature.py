"""Where webhooks take part in the service."""

from datetime import datetime

from games.engine.events import Json
from games.engine.seats import SEATS
from games.features.webhooks import outbox
from games.features.webhooks.courier import Courier
from games.features.webhooks.models import TYPES, Webhook
from games.hooks import Feature
from games.models import Game
from games.store.table import Table


class Webhooks(Feature):
    def __init__(self) -> None:
        self.courier = Courier()

    def at_milestone(self, table: Table) -> None:
        if table.state.terms.shared_deal and not table.state.sitters:
            return  # par's game, which is nobody's news
        if table.state.hand and table.game.status in ("", "waiting"):
            self.hear("game.started", _game(table))
        if table.state.over and (webhooks := outbox.listening_for("game.ended")):
            outbox.store(webhooks, "game.ended", _game(table) | _ending(table))

    def hear(self, kind: str, data: Json) -> None:
        if kind in TYPES:
            outbox.store(outbox.listening_for(kind), kind, data)

    def sweep(self) -> None:
        if Webhook.objects.exists():
            self.courier.wake()

    def prune(self, now: datetime, *, dry_run: bool) -> dict[str, int]:
        return {"messages": outbox.prune(now, dry_run=dry_run)}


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
