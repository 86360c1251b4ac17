"""How the outbox sends a webhook's messages, and what is kept of each attempt."""

import logging
from collections.abc import Callable, Hashable
from datetime import timedelta
from functools import partial

from django.db.models import QuerySet
from django.utils import timezone
from prometheus_client import Counter

from common.jobs.outbox import SCHEDULE, Carrier, Delivery
from games.features.webhooks import operating
from games.features.webhooks.models import Message, Webhook

logger = logging.getLogger(__name__)

GONE = 410
#: These say that the receiver is overloaded, and not that one message is at fault.
BUSY = (429, 502, 503, 504)

ATTEMPTS = Counter("spades_webhook_attempts", "Attempts to deliver a message.", ["outcome"])
_COUNTED = {True: ATTEMPTS.labels("delivered"), False: ATTEMPTS.labels("failed")}


class WebhookCarrier(Carrier[Message]):
    at_once = 16
    claim = timedelta(seconds=20)

    def receivers(self) -> dict[Hashable, QuerySet[Message]]:
        on = Webhook.objects.exclude(on_since=None)
        return {each.pk: each.message_set.all() for each in on if not each.is_resting}

    def prepare(self, row: Message) -> Callable[[], Delivery]:
        # Slow to import, and most processes do without.
        from games.features.webhooks.sending import send

        return partial(send, row)

    def record(self, row: Message, delivery: Delivery) -> None:
        ours = Message.objects.filter(pk=row.pk, webhook__in=Webhook.objects.all())
        if (stored := ours.select_for_update().first()) is None:
            return
        attempt, webhook, now = delivery.details, row.webhook, timezone.now()
        attempt.pk = None  # it has one already if an earlier commit failed
        attempt.save()
        _COUNTED[delivery.delivered].inc()
        if attempt.status in BUSY:
            until = now + max(SCHEDULE[0], delivery.wait_asked)
            # An answer from a URL that has since been changed says nothing of the new one.
            busy = Webhook.objects.filter(pk=webhook.pk, url=webhook.url)
            busy.exclude(rests_until__gt=until).update(rests_until=until)
        if delivery.delivered:
            ours.filter(due_at=None).update(delivered_at=now)
        elif attempt.status == GONE:
            operating.switch_off(webhook, gone=True)
            logger.warning("%s answered 410, and is switched off", webhook)
        elif stored.due_at is None:
            logger.warning("%s to %s is given up: %s", row, webhook, attempt)
        else:
            logger.info("%s to %s failed: %s", row, webhook, attempt)
