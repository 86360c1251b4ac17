"""One attempt to deliver a message. It touches no database."""

import asyncio
import os
import ssl
import time
from datetime import timedelta
from functools import cache

import httpx
import standardwebhooks
from django.utils import timezone

from common import clock
from common.jobs.outbox import Delivery
from games.features.webhooks import retry_after
from games.features.webhooks.models import Attempt, Message

#: For the whole exchange, so that an answer that trickles in is cut off too.
TIMEOUT_SECONDS = 15


def send(message: Message) -> Delivery:
    """Whatever goes wrong is the attempt's `error`."""
    attempt, started = Attempt(message=message, at=timezone.now()), time.monotonic()
    asked = timedelta(0)
    try:
        answer = asyncio.run(_post(message))
        attempt.status, header = answer.status_code, answer.headers.get
        asked = retry_after.wait_asked(header("retry-after", ""), header("date", ""))
    except TimeoutError:
        attempt.error = f"No answer in {TIMEOUT_SECONDS} seconds"
    except Exception as error:
        attempt.error = _in_words(error)
    attempt.millis = round(1000 * (time.monotonic() - started))
    return Delivery(attempt.delivered, wait_asked=asked, details=attempt)


async def _post(message: Message) -> httpx.Response:
    """The answer's body is never read."""
    webhook, now = message.webhook, clock.wall_now()
    signatures = (
        standardwebhooks.Webhook(secret).sign(str(message.pk), now, message.body)
        for secret in (webhook.secret, *webhook.still_signing())
    )
    headers = {
        "content-type": "application/json",
        "user-agent": "spades-api",
        "webhook-id": str(message.pk),
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }
    async with (
        asyncio.timeout(TIMEOUT_SECONDS),
        httpx.AsyncClient(verify=_authorities(), timeout=None, trust_env=False) as client,
        client.stream("POST", webhook.url, content=message.body, headers=headers) as answer,
    ):
        return answer


@cache
def _authorities() -> ssl.SSLContext:
    """Loading them costs more than many messages do."""
    return httpx.create_ssl_context()


def _in_words(error: BaseException) -> str:
    """Its kind and its first cause. Never its text, which may quote the URL or the answer."""
    first, kind = error, type(error).__name__
    while cause := first.__cause__ or first.__context__:
        first = cause
    if isinstance(first, BaseExceptionGroup):  # one for each of the host's addresses
        first = first.exceptions[0]
    if isinstance(first, ssl.SSLError):
        return f"{kind}: {getattr(first, 'reason', None) or 'TLS failed'}"
    if isinstance(first, OSError) and first.errno:
        return f"{kind}: {os.strerror(first.errno) if first.errno > 0 else first.strerror}"
    return kind
