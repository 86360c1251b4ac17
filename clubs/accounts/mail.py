"""Mails to an account's owner. A request only stores a row, and a worker sends it.

A code is made as its mail is sent, so that only the mail ever holds it.
"""

import logging
import secrets
import threading
from copy import copy
from datetime import timedelta
from smtplib import SMTPRecipientsRefused, SMTPResponseException

from django.conf import settings
from django.core.mail import send_mail
from django.db import InterfaceError, OperationalError, connection
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone

from clubs.accounts import addresses, metrics
from clubs.accounts.accounts import digest_of, hold
from clubs.models import MailCode, Player, Purpose
from common.db import outages, write_transaction
from common.problems import Problem

logger = logging.getLogger(__name__)

CODE_LIFE = timedelta(hours=1)
#: The seconds before each further try.
RETRIES = (5, 30, 120, 600, 1800)
#: A mail whose sender has died is tried again after this long.
LEASE = timedelta(minutes=2)
THREADS = 2
SUBJECTS = {
    Purpose.CONFIRM: "Confirm your email address for Spades",
    Purpose.RESET: "Reset your Spades password",
    Purpose.NOTICE: "The email of your Spades account has changed",
}

_free_threads = threading.BoundedSemaphore(THREADS)


def require_mail() -> None:
    if not settings.MAIL_IS_ON:
        raise Problem("forbidden", "This server sends no mail: see SPADES_EMAIL_URL.")


def queue(purpose: Purpose, player: Player | None, email: str = "") -> None:
    """`email` is an address to confirm or to tell. A reset goes to the player's own."""
    now = timezone.now()
    MailCode.objects.create(
        purpose=purpose,
        player=player,
        email=email,
        credentials=credentials(purpose, player) if player else "",
        send_at=now,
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


def due() -> QuerySet[MailCode]:
    now = timezone.now()
    return MailCode.objects.filter(send_at__lte=now, expires_at__gt=now)


def start_sending() -> None:
    """Return at once. Mail has threads of its own, so a server that hangs holds up nothing else."""
    if settings.MAIL_IS_ON and _free_threads.acquire(blocking=False):
        threading.Thread(target=_send_and_end, name="mail", daemon=True).start()


def send_due() -> None:
    while asked := due().select_related("player").order_by("send_at").first():
        if address := _recipient(asked):
            _send(asked, address)
        else:
            with write_transaction():
                MailCode.objects.filter(pk=asked.pk).delete()


def _send_and_end() -> None:
    try:
        send_due()
    except (OperationalError, InterfaceError) as error:
        outages.report(error)
    finally:
        _free_threads.release()
        connection.close()


def _recipient(asked: MailCode) -> str | None:
    if asked.purpose == Purpose.NOTICE:
        return asked.email
    if asked.player is None or not still_stands(asked, asked.player):
        return None
    if asked.purpose == Purpose.RESET:
        return asked.player.email
    taken = Player.objects.filter(email=asked.email).exclude(pk=asked.player.pk).exists()
    return None if taken else asked.email


def _send(asked: MailCode, address: str) -> None:
    code, row = secrets.token_hex(16), MailCode.objects.filter(pk=asked.pk)
    if not _claim(asked, code):
        return
    facts = {"player": asked.player, "url": settings.PUBLIC_URL, "code": code}
    body, again = render_to_string(f"mail/{asked.purpose}.txt", facts), None
    try:
        send_mail(SUBJECTS[Purpose(asked.purpose)], body, None, [addresses.in_ascii(address)])
        metrics.MAILS.labels("sent").inc()
    except (OSError, ValueError) as error:
        logger.warning("A mail could not be sent: %s", _cause(error))
        metrics.MAILS.labels("failed").inc()
        if asked.tries < len(RETRIES) and not _is_final(error):
            again = timezone.now() + timedelta(seconds=RETRIES[asked.tries])
    with write_transaction():
        if asked.purpose == Purpose.NOTICE and not again:
            row.delete()
        else:
            row.update(send_at=again)


def _claim(asked: MailCode, code: str) -> bool:
    """Take this try, unless another sender has."""
    now = timezone.now()
    assert asked.player_id
    with write_transaction():
        # Whoever voids the player's codes holds this lock, and so sees the copy below.
        hold(asked.player_id)
        claimed = MailCode.objects.filter(pk=asked.pk, tries=asked.tries).update(
            digest="" if asked.purpose == Purpose.NOTICE else digest_of(code),
            tries=asked.tries + 1,
            send_at=now + LEASE if asked.tries < len(RETRIES) else None,
            expires_at=now + CODE_LIFE,
        )
        if claimed and asked.digest:
            # A try that got no answer may have been delivered all the same, so its code stays.
            earlier = copy(asked)
            earlier.pk = earlier.send_at = None
            earlier.save(force_insert=True)
    return bool(claimed)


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
