"""An account's email, and resetting its password by mail. `mail` sends what these ask for."""

from django.db import IntegrityError
from django.db.models import QuerySet
from django.utils import timezone

from clubs.models import MailCode, Player, Purpose
from clubs.services import accounts, mail
from common.db import write_transaction
from common.problems import Problem


def ask_to_confirm(*, player: Player, email: str) -> None:
    """For a player who has passed `accounts.check_password`."""
    with write_transaction():
        mail.queue(Purpose.CONFIRM, accounts.lock_with_password(player), email)


def confirm_email(*, player: Player, code: str) -> None:
    try:
        with write_transaction():
            player = accounts.lock_player(player)
            player.email = _good_code(Purpose.CONFIRM, code, player).email
            player.save(update_fields=["email"])
            player.mail_codes.all().delete()
    except IntegrityError:  # somebody else confirmed the address first
        raise _bad_code(Purpose.CONFIRM) from None


def ask_to_reset(*, email: str) -> None:
    """It reads and writes as much for an unknown address, so that its time gives nothing away."""
    player = Player.objects.filter(email=email).first()
    with write_transaction():
        mail.queue(Purpose.RESET, player)


def reset_password(*, code: str, new_password: str) -> tuple[Player, str]:
    """Sign every device out, and this one in."""
    asked = _codes(Purpose.RESET, code).select_related("player").first()
    if asked is None or asked.player is None:
        raise _bad_code(Purpose.RESET)
    hashed = accounts.hash_new_password(new_password, field="new_password")
    with write_transaction():
        player = Player.objects.select_for_update(no_key=True).get(pk=asked.player.pk)
        _good_code(Purpose.RESET, code, player)
        player.password = hashed
        player.save(update_fields=["password"])
        player.mail_codes.all().delete()
        player.tokens.all().delete()
        return player, accounts.issue_token(player)


def _good_code(purpose: Purpose, code: str, player: Player) -> MailCode:
    found = _codes(purpose, code).filter(player=player).first()
    if found is None or not mail.still_stands(found, player):
        raise _bad_code(purpose)
    return found


def _codes(purpose: Purpose, code: str) -> QuerySet[MailCode]:
    digest = accounts.digest_of("".join(code.lower().split()))
    return MailCode.objects.filter(purpose=purpose, digest=digest, expires_at__gt=timezone.now())


def _bad_code(purpose: Purpose) -> Problem:
    whose = ", or another account asked for it" if purpose == Purpose.CONFIRM else ""
    detail = f"That code is wrong, used or out of date{whose}. Ask for a new mail."
    return Problem("invalid_credentials", detail)
