"""The messages in the database: storing them, claiming those that are due, and what came of it."""

import logging
from collections.abc import Collection
from datetime import datetime, timedelta
from uuid import UUID

import orjson
from django.utils import timezone

from common.api.json import show_time
from common.db import retention, write_transaction
from games.engine.events import Json
from games.features.webhooks import operating, retries
from games.features.webhooks.models import Attempt, Message, Webhook

logger = logging.getLogger(__name__)

#: A claimed message falls due again after this, in case its sender died. It outlasts any attempt.
CLAIM = timedelta(seconds=20)
#: How long a delivered message is kept.
KEPT = timedelta(weeks=1)
GONE = 410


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


def claim(webhook: Webhook, most: int, *, besides: Collection[UUID]) -> list[Message]:
    """The messages that have been due longest. No other process takes them meanwhile."""
    now = timezone.now()
    due = Message.objects.filter(webhook=webhook, due_at__lte=now).exclude(pk__in=besides)
    # Checked first, so that an idle webhook never takes SQLite's lock.
    if webhook.is_resting or not (most and due.exists()):
        return []
    with write_transaction():
        claimed = list(due.order_by("due_at").select_for_update(skip_locked=True)[:most])
        Message.objects.filter(pk__in=[each.pk for each in claimed]).update(due_at=now + CLAIM)
    for message in claimed:
        message.webhook, message.due_at = webhook, now + CLAIM
    return claimed


def record(attempts: Collection[Attempt]) -> None:
    """Keep attempts at claimed messages, and settle what happens to each next."""
    ids = [attempt.message_id for attempt in attempts]
    with write_transaction():
        ours = Message.objects.filter(pk__in=ids, webhook__in=Webhook.objects.all())
        remaining = set(ours.select_for_update().values_list("pk", flat=True))
        for attempt in attempts:
            if attempt.message_id in remaining:
                attempt.pk = None  # it has one already if an earlier commit failed
                attempt.save()
                _settle(attempt)


def prune(now: datetime, *, dry_run: bool) -> int:
    old = Message.objects.filter(delivered_at__lt=now - KEPT)
    # One can be stored just as its webhook is removed.
    stray = Message.objects.exclude(webhook__in=Webhook.objects.all())
    return retention.remove(old | stray, dry_run=dry_run)


def _settle(attempt: Attempt) -> None:
    message, now = attempt.message, timezone.now()
    # If `due_at` has changed, staff have asked for it again, or another process has claimed it.
    still_claimed = Message.objects.filter(pk=message.pk, due_at=message.due_at)
    if attempt.delivered:
        still_claimed.update(due_at=None, delivered_at=now)
        return
    wait = retries.next_wait(message.failures, attempt.wait_asked)
    due_at = now + wait if wait else None
    still_claimed.update(due_at=due_at, failures=message.failures + 1)
    if rest := retries.rest(attempt.status, attempt.wait_asked):
        # An answer from a URL that has since been changed says nothing of the new one.
        busy = Webhook.objects.filter(pk=message.webhook_id, url=message.webhook.url)
        busy.exclude(rests_until__gt=now + rest).update(rests_until=now + rest)
    if attempt.status == GONE:
        operating.switch_off(message.webhook)
        logger.warning("%s answered 410, and is switched off", message.webhook)
    elif due_at is None:
        logger.warning("%s to %s is given up: %s", message, message.webhook, attempt)
    else:
        logger.info("%s to %s failed: %s", message, message.webhook, attempt)
