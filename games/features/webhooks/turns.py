"""`turn.waiting`. No move causes it, so it is found by looking at the games' rows."""

from datetime import datetime, timedelta
from uuid import uuid5

from django.utils import timezone

from common import environment
from common.db import write_transaction
from games.features.webhooks.messages import KEPT, draft, listening_for
from games.features.webhooks.models import Message, Webhook
from games.models import Game

TYPE = "turn.waiting"
WAIT_SECONDS = environment.number("SPADES_NUDGE_SECONDS", 10, least=0, most=86_400)
#: Each look goes back this far over the last, since a turn's commit comes after its start.
OVERLAP = timedelta(seconds=30)
BATCH = 500


class Lookout:
    def __init__(self) -> None:
        self._looked_at: datetime | None = None

    def store_waiting(self) -> None:
        """A job: tell of the turns that have now waited long enough."""
        now, wait = timezone.now(), timedelta(seconds=WAIT_SECONDS)
        # Only its message says that a turn was told of, so no look goes back before one is kept.
        earliest = now - KEPT
        if self._looked_at:
            earliest = max(earliest, self._looked_at - OVERLAP - wait)
        for webhook in listening_for(TYPE):
            assert webhook.on_since
            messages = _messages(webhook, (max(earliest, webhook.on_since - wait), now - wait))
            for start in range(0, len(messages), BATCH):
                _store_new(messages[start : start + BATCH])
        self._looked_at = now


def _messages(webhook: Webhook, span: tuple[datetime, datetime]) -> list[Message]:
    games = Game.objects.filter(waiting_since__range=span, set_aside=False)
    messages = []
    for game, player, summary in games.values_list("pk", "turn_player", "summary"):
        number, deadline = summary["turn"]["number"], summary["turn"]["deadline"]
        data = {"game": str(game), "turn": number, "player": str(player), "deadline": deadline}
        message = draft(webhook, TYPE, data)
        # The same for each look and in each process, so that a turn is told of once. It is not
        # the id, since after a restore the same turn may come again, and must not look a repeat.
        message.once_key = uuid5(webhook.pk, f"{game} {number}")
        messages.append(message)
    return messages


def _store_new(messages: list[Message]) -> None:
    stored = Message.objects.filter(once_key__in=[each.once_key for each in messages])
    known = set(stored.values_list("once_key", flat=True))
    if new := [each for each in messages if each.once_key not in known]:
        with write_transaction():
            Message.objects.bulk_create(new, ignore_conflicts=True)
