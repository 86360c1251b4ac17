"""`turn.waiting`. No move causes it, so it is found by looking at the games' rows."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any
from uuid import uuid5

from django.db.models import DurationField, ExpressionWrapper, F, QuerySet, Value
from django.utils import timezone

from common import environment
from common.db import write_transaction
from games.features.webhooks.messages import KEPT, draft, listening_for
from games.features.webhooks.models import Message, Webhook
from games.live import presence
from games.models import Game

TYPE = "turn.waiting"
WAIT_SECONDS = environment.number("SPADES_NUDGE_SECONDS", 10, least=0, most=86_400)
#: Each look goes back this far over the last, since a turn's commit comes after its start.
OVERLAP = timedelta(seconds=30)
BATCH = 500
#: A turn on a clock this long is told of again, when one part in `LAST_PART` of it is left.
SLOW_CLOCK = timedelta(hours=1)
LAST_PART = 5


class Lookout:
    """Its methods are jobs, and each needs a lookout of its own."""

    def __init__(self) -> None:
        self._looked_at: datetime | None = None

    def store_waiting(self) -> None:
        """Tell of the turns that have now waited long enough."""
        self._look(_waiting, reminder=False)

    def store_reminders(self) -> None:
        """Tell again of the slow turns that are running out."""
        self._look(_running_out, reminder=True)

    def _look(self, due: Callable[[datetime, datetime], QuerySet[Game]], *, reminder: bool) -> None:
        now = timezone.now()
        # Only its message says that a turn was told of, so no look goes back before one is kept.
        earliest = self._looked_at - OVERLAP if self._looked_at else now - KEPT
        for webhook in listening_for(TYPE):
            assert webhook.on_since
            games = due(max(earliest, now - KEPT, webhook.on_since), now).filter(set_aside=False)
            turns = list(games.values_list("pk", "turn_player", "summary"))
            for start in range(0, len(turns), BATCH):
                _store_new(_messages(webhook, turns[start : start + BATCH], reminder=reminder))
        self._looked_at = now


def _waiting(since: datetime, now: datetime) -> QuerySet[Game]:
    wait = timedelta(seconds=WAIT_SECONDS)
    return Game.objects.filter(waiting_since__range=(since - wait, now - wait))


def _running_out(since: datetime, now: datetime) -> QuerySet[Game]:
    """The games whose clock came to its last part between these two times."""

    def clock_if_due_at(moment: datetime) -> Any:
        return ExpressionWrapper((F("deadline") - Value(moment)) * LAST_PART, DurationField())

    began_by = now - SLOW_CLOCK * (1 - 1 / LAST_PART)
    games = Game.objects.filter(waiting_since__lte=began_by, deadline__gt=now)
    timed = games.alias(clock=F("deadline") - F("waiting_since")).filter(clock__gte=SLOW_CLOCK)
    return timed.filter(clock__gte=clock_if_due_at(now), clock__lte=clock_if_due_at(since))


def _messages(webhook: Webhook, turns: list[Any], *, reminder: bool) -> list[Message]:
    connected = presence.connected([player for _, player, _ in turns])
    messages = []
    for game, player, summary in turns:
        number, deadline = summary["turn"]["number"], summary["turn"]["deadline"]
        data = {"game": str(game), "turn": number, "player": str(player), "deadline": deadline}
        data |= {"connected": player in connected, "reminder": reminder}
        message = draft(webhook, TYPE, data)
        # The same for each look and in each process, so that a turn is told of once. It is not
        # the id, since after a restore the same turn may come again, and must not look a repeat.
        # A clock that starts afresh earns another reminder.
        message.once_key = uuid5(webhook.pk, f"{game} {number}" + f" {deadline}" * reminder)
        messages.append(message)
    return messages


def _store_new(messages: list[Message]) -> None:
    stored = Message.objects.filter(once_key__in=[each.once_key for each in messages])
    known = set(stored.values_list("once_key", flat=True))
    if new := [each for each in messages if each.once_key not in known]:
        with write_transaction():
            Message.objects.bulk_create(new, ignore_conflicts=True)
