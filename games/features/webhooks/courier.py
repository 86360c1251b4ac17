"""Delivery, in the sweeper's process but on other threads, so that nothing waits for a receiver.

One thread does all the reading and writing. Each attempt has a thread of its own, with no
connection to the database, and each webhook has its own allowance of them.
"""

import logging
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import datetime, timedelta

from django.db import InterfaceError, OperationalError
from django.utils import timezone
from prometheus_client import Counter

from common.db import outages, refresh_connection
from games.features.webhooks import outbox, turns
from games.features.webhooks.models import Attempt, Message, Webhook

logger = logging.getLogger(__name__)

#: The most attempts at one webhook at a time.
AT_ONCE = 16
#: Between rounds, so that attempts share their commits.
PAUSE_SECONDS = 0.1
PRUNE_EVERY = timedelta(hours=1)

ATTEMPTS = Counter("spades_webhook_attempts", "Attempts to deliver a message.", ["outcome"])
_DELIVERED, _FAILED = ATTEMPTS.labels("delivered"), ATTEMPTS.labels("failed")


class Courier:
    def __init__(self) -> None:
        #: The attempts that are not recorded yet, whether or not they have ended.
        self.in_hand: dict[Message, Future[Attempt]] = {}
        self._woken = threading.Event()
        self._thread = threading.Thread(target=self._run, name="courier", daemon=True)
        self._looked_at: datetime | None = None
        self._pruned_at: datetime | None = None

    def wake(self) -> None:
        """Ask for a round, without waiting for it."""
        if self._thread.ident is None:
            self._thread.start()
        self._woken.set()

    def do_round(self) -> None:
        """Record the attempts that have ended, and start those that are due."""
        self._record()
        self._looked_at = turns.store_waiting(self._looked_at)
        for webhook in Webhook.objects.exclude(on_since=None):
            busy = [each.pk for each in self.in_hand if each.webhook_id == webhook.pk]
            for message in outbox.claim(webhook, AT_ONCE - len(busy), besides=busy):
                self._start(message)
        now = timezone.now()
        if self._pruned_at is None or now - self._pruned_at >= PRUNE_EVERY:
            self._pruned_at = now
            outbox.prune(now, dry_run=False)

    def _run(self) -> None:
        while self._woken.wait():
            self._woken.clear()
            try:
                refresh_connection()
                self.do_round()
            except (OperationalError, InterfaceError) as error:
                outages.report(error)
            except Exception:
                logger.exception("A round of webhooks failed")
            time.sleep(PAUSE_SECONDS)

    def _start(self, message: Message) -> None:
        from games.features.webhooks.sending import (
            send,  # slow to import, and most processes do without
        )

        thread = ThreadPoolExecutor(1, "webhook")
        self.in_hand[message] = thread.submit(send, message)
        self.in_hand[message].add_done_callback(self._ended)
        thread.shutdown(wait=False)

    def _ended(self, attempt: Future[Attempt]) -> None:
        if attempt.result().delivered:
            _DELIVERED.inc()
            self._woken.set()
        else:  # it waits for the next sweep, so that a dead receiver's backlog takes little CPU
            _FAILED.inc()

    def _record(self) -> None:
        """They stay in hand until they are committed, so an outage loses none."""
        ended = [future.result() for future in self.in_hand.values() if future.done()]
        if ended:
            outbox.record(ended)
        for attempt in ended:
            del self.in_hand[attempt.message]
