"""Mails to an account's owner. A request only stores a row, and the outbox sends it.

A code is made as its mail is sent, so that only the mail ever holds it.
"""

import logging
import secrets
from collections.abc import Callable, Hashable
from copy import copy
from datetime import timedelta
from functools import partial
from smtplib import SMTPRecipientsRefused, SMTPResponseException

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from prometheus_client import Counter

from clubs.accounts import addresses
from clubs.accounts.accounts import digest_of, hold
from clubs.models import FailedMail, MailCode, Player, Purpose
from common.db import write_transaction
from common.jobs.outbox import Carrier, Delivery
from common.problems import Problem

logger = logging.getLogger(__name__)

CODE_LIFE = timedelta(hours=1)
MAILS = Counter("spades_mails", "Tries to hand a mail to the mail server.", ["outcome"])
_SENT, _FAILED = MAILS.labels("sent"), MAILS.labels("failed")
SUBJECTS = {
    Purpose.CONFIRM: "Confirm your email address for Spades",
    Purpose.RESET: "Reset your Spades password",
    Purpose.NOTICE: "The email of your Spades account has changed",
}


def require_mail() -> None:
    if not settings.MAIL_IS_ON:
        raise Problem("forbidden", "This server sends no mail: see SPADES_EMAIL_URL.", "no_mail")


def queue(purpose: Purpose, player: Player | None, email: str = "") -> None:
    """`email` is an address to confirm or to tell. A reset goes to the player's own."""
    now = timezone.now()
    MailCode.objects.create(
        purpose=purpose,
        player=player,
        email=email,
        credentials=credentials(purpose, player) if player else "",
        due_at=now,
        expires_at=now + CODE_LIFE,
    )


def tell_former_address(player: Player, email: str) -> None:
    if settings.MAIL_IS_ON:
        queue(Purpose.NOTICE, player, email)


def credentials(purpose: str, player: Player) -> str:
    """What a code is good for. A link from staff must not open an account promoted since."""
    rank = f" {player.is_staff} {player.is_superuser}" if purpose == Purpose.LINK else ""
    return digest_of(f"{player.password} {player.email}{rank}")


def still_stands(asked: MailCode, player: Player) -> bool:
    """Whether the account may use the code, and has the password and email that it had."""
    allowed = asked.purpose != Purpose.RESET or not (player.is_staff or player.is_superuser)
    return allowed and player.is_active and asked.credentials == credentials(asked.purpose, player)


class MailCarrier(Carrier[MailCode]):
    at_once = 2
    claim = timedelta(minutes=2)
    retries = 4  # the next would come after its code has expired

    def receivers(self) -> dict[Hashable, QuerySet[MailCode]]:
        unexpired = MailCode.objects.filter(expires_at__gt=timezone.now())
        return {"the mail server": unexpired} if settings.MAIL_IS_ON else {}

    def prepare(self, row: MailCode) -> Callable[[], Delivery] | None:
        code = secrets.token_hex(16)
        with write_transaction():
            # Whoever voids the player's codes holds this lock, and so sees any that is made here.
            row.player = hold(row.player_id) if row.player_id else None
            stored, address = MailCode.objects.filter(pk=row.pk), _recipient(row)
            digest = "" if row.purpose == Purpose.NOTICE else digest_of(code)
            renewed = {"digest": digest, "expires_at": timezone.now() + CODE_LIFE}
            if not (address and stored.update(**renewed)):
                stored.delete()
                return None
            if row.digest:
                # A try that got no answer may have been delivered all the same, so its code stays.
                earlier = copy(row)
                earlier.pk = earlier.due_at = None
                earlier.save(force_insert=True)
        facts = {"player": row.player, "url": settings.PUBLIC_URL, "code": code}
        body = render_to_string(f"mail/{row.purpose}.txt", facts)
        return partial(_send, SUBJECTS[Purpose(row.purpose)], body, address)

    def record(self, row: MailCode, delivery: Delivery) -> None:
        if not delivery.delivered:
            last = delivery.final or row.failures >= self.retries
            FailedMail.objects.create(purpose=row.purpose, cause=delivery.details, given_up=last)
        MailCode.objects.filter(pk=row.pk, purpose=Purpose.NOTICE, due_at=None).delete()


def _recipient(asked: MailCode) -> str | None:
    if asked.purpose == Purpose.NOTICE:
        return asked.email
    if asked.player is None or not still_stands(asked, asked.player):
        return None
    if asked.purpose == Purpose.RESET:
        return asked.player.email
    taken = Player.objects.filter(email=asked.email).exclude(pk=asked.player.pk).exists()
    return None if taken else asked.email


def _send(subject: str, body: str, address: str) -> Delivery:
    try:
        send_mail(subject, body, None, [addresses.in_ascii(address)])
    except Exception as error:
        logger.warning("A mail could not be sent: %s", _cause(error))
        _FAILED.inc()
        return Delivery(delivered=False, final=_is_final(error), details=_cause(error))
    _SENT.inc()
    return Delivery(delivered=True)


def _is_final(error: Exception) -> bool:
    """SMTP says with a 5xx that the same mail is not to be sent again."""
    if isinstance(error, SMTPRecipientsRefused):
        return all(status >= 500 for status, _ in error.recipients.values())
    return isinstance(error, SMTPResponseException) and error.smtp_code >= 500


def _cause(error: Exception) -> str:
    """Without the mail server's own words, which may quote the address or the mail."""
    match error:
        case SMTPRecipientsRefused():
            detail = " ".join(str(status) for status, _ in error.recipients.values())
        case SMTPResponseException():
            detail = str(error.smtp_code)
        case _:
            detail = str(error)
    return f"{type(error).__name__} ({detail})"
