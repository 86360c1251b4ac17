"""The messages in the database: storing them, and removing those that are spent."""

from collections.abc import Collection
from datetime import datetime, timedelta

import orjson
from django.db.models import QuerySet
from django.utils import timezone

from common.api.json import show_time
from common.db import retention
from games.engine.events import Json
from games.features.webhooks.models import Message, Webhook

#: How long a delivered message is kept.
KEPT = timedelta(weeks=1)


def listening_for(kind: str) -> list[Webhook]:
    """Read each time, so that every process knows of a new webhook at once."""
    return [each for each in Webhook.objects.exclude(on_since=None) if each.takes(kind)]


def store(webhooks: Collection[Webhook], kind: str, data: Json) -> None:
    """In the transaction that causes it."""
    Message.objects.bulk_create(draft(webhook, kind, data) for webhook in webhooks)


def draft(webhook: Webhook, kind: str, data: Json) -> Message:
    now = timezone.now()
    body = orjson.dumps({"type": kind, "timestamp": show_time(now), "data": data})
    return Message(webhook=webhook, type=kind, body=body.decode(), created_at=now, due_at=now)


def spent(now: datetime) -> QuerySet[Message]:
    old = Message.objects.filter(delivered_at__lt=now - KEPT)
    # One can be stored just as its webhook is removed.
    return old | Message.objects.exclude(webhook__in=Webhook.objects.all())


def prune_some() -> float | None:
    """A job. It comes back soon while there are more."""
    batch = spent(timezone.now()).values("pk")[: retention.BATCH - 1]
    return 0.5 if retention.remove(Message.objects.filter(pk__in=batch), dry_run=False) else None
