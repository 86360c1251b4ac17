"""What an operator does with webhooks, in the admin or with `spades-api webhook`."""

from collections.abc import Collection
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from common.db import retention, write_transaction
from common.problems import Problem
from games.features.webhooks.models import GIVEN_UP, Message, Webhook, new_secret
from games.hooks import PUBLISHED

LONGEST_URL = 2000
#: How long a secret goes on signing once it has been rotated out.
OVERLAP_HOURS = 24


def add(*, url: str, types: Collection[str] = ()) -> Webhook:
    url, types = checked_url(url), _checked_types(types)
    with write_transaction():
        return Webhook.objects.create(url=url, types=types, on_since=timezone.now())


def edit(webhook: Webhook, *, url: str, types: Collection[str]) -> None:
    """Messages that are still waiting go to the new URL."""
    url, types = checked_url(url), _checked_types(types)
    with write_transaction():
        Webhook.objects.filter(pk=webhook.pk).exclude(url=url).update(rests_until=None)
        _update(webhook, url=url, types=types)


def rotate(webhook: Webhook) -> str:
    """Gives the new secret. Rotating again cuts short none that a receiver may still be using."""
    secret, until = new_secret(), timezone.now() + timedelta(hours=OVERLAP_HOURS)
    with write_transaction():
        stored = Webhook.objects.select_for_update().filter(pk=webhook.pk).first()
        if stored is None:
            raise Problem("not_found", f"{webhook} has been removed.")
        ends = stored.still_signing() | {stored.secret: until}
        old_secrets = {old: end.isoformat() for old, end in ends.items()}
        _update(webhook, secret=secret, old_secrets=old_secrets)
    return secret


def switch_off(webhook: Webhook, *, gone: bool = False) -> None:
    """Nothing more is stored for it, and the messages that it has wait."""
    _update(webhook, on_since=None, gone_at=timezone.now() if gone else None)


def switch_on(webhook: Webhook) -> None:
    _update(webhook, on_since=webhook.on_since or timezone.now(), rests_until=None, gone_at=None)


def remove(webhook: Webhook) -> None:
    messages = Message.objects.filter(webhook=webhook.pk)
    with write_transaction():
        Webhook.objects.filter(pk=webhook.pk).delete()
        # There may be very many, and on SQLite moves would wait for one long transaction.
        transaction.on_commit(partial(retention.remove, messages, dry_run=False))


def send_again(message: Message) -> None:
    """At once, under the same id, and with every retry still to come. It ends a rest."""
    if message.webhook.on_since is None:
        raise Problem("forbidden", f"{message.webhook} is switched off. Switch it on first.")
    with write_transaction():
        anew = {"due_at": timezone.now(), "failures": 0, "delivered_at": None}
        Message.objects.filter(pk=message.pk).update(**anew)
        _update(message.webhook, rests_until=None)


def discard(message: Message) -> None:
    with write_transaction():
        if not Message.objects.filter(GIVEN_UP, pk=message.pk).delete()[0]:
            raise Problem("forbidden", "Only a message that was given up can be discarded.")


def checked_url(typed: str) -> str:
    """Any host will do, a private one too. No refusal quotes the URL, which may hold a password."""
    import httpx  # slow to import, and most processes do without

    url = typed.strip()
    if len(url) > LONGEST_URL:
        raise Problem("invalid", f"The URL may have at most {LONGEST_URL} characters.")
    if not url.isprintable() or " " in url:
        raise Problem("invalid", "The URL holds a space or a control character.")
    try:
        parts = httpx.URL(url)
        sound = parts.scheme in ("http", "https") and parts.host and Webhook(url=url).shown_url
    except (httpx.InvalidURL, ValueError):
        sound = False
    if not sound:
        raise Problem("invalid", "The URL must look like https://HOST/PATH or http://HOST:PORT/.")
    if parts.port is not None and not 0 < parts.port < 65536:
        raise Problem("invalid", "The URL's port must be from 1 to 65535.")
    return url


def _checked_types(types: Collection[str]) -> list[str]:
    for kind in types:
        if kind not in PUBLISHED:
            raise Problem("invalid", f"{kind!a} is not one of: {', '.join(PUBLISHED)}.")
    return [kind for kind in PUBLISHED if kind in types]


def _update(webhook: Webhook, **columns: object) -> None:
    with write_transaction():
        Webhook.objects.filter(pk=webhook.pk).update(**columns)
