"""An account's email, and resetting its password by a mail or by a link from staff."""

import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from clubs.accounts import accounts, claims, mail
from clubs.accounts.ownership import Owner
from clubs.models import Identity, MailCode, Player, Purpose
from clubs.moderation import sanctions
from common.db import write_transaction
from common.problems import Problem

#: Longer than a mailed code's, since staff pass it on by hand.
LINK_LIFE = timedelta(days=1)
_RESETS = (Purpose.RESET, Purpose.LINK)


class Reset(NamedTuple):
    player: Player
    token: str
    unlinked: list[Identity]


def ask_to_confirm(*, owner: Owner, email: str) -> None:
    if owner.player.username is None:
        raise Problem(
            "forbidden",
            "An email is for resetting a password. Add a password first.",
            "needs_password",
        )
    with write_transaction():
        mail.queue(Purpose.CONFIRM, owner.lock(), email)


def confirm_email(*, player: Player, code: str) -> None:
    with write_transaction():
        player = accounts.lock_player(player)
        email = _good_code((Purpose.CONFIRM,), code, player).email
        if not claims.is_free(email, Player.objects.filter(email=email).exclude(pk=player.pk)):
            raise _bad_code((Purpose.CONFIRM,))  # somebody else confirmed the address first
        _set_email(player, email)
        sanctions.inherit(player)


def ask_to_reset(*, email: str) -> None:
    """It reads and writes as much for an unknown address, so that its time gives nothing away."""
    player = Player.objects.filter(email=email).first()
    with write_transaction():
        mail.queue(Purpose.RESET, player)


def issue_link(player: Player) -> str:
    """The code of a link for staff to pass on. It voids any before it. The player is locked."""
    code = secrets.token_hex(16)
    player.mail_codes.filter(purpose=Purpose.LINK).delete()
    player.mail_codes.create(
        purpose=Purpose.LINK,
        credentials=mail.credentials(Purpose.LINK, player),
        digest=accounts.digest_of(code),
        expires_at=timezone.now() + LINK_LIFE,
    )
    return code


def reset_password(*, code: str, new_password: str, guard: Callable[[Player], None]) -> Reset:
    """Sign every device out, and this one in. `guard` may refuse a link that staff have seen."""
    asked = _codes(_RESETS, code).select_related("player").first()
    if asked is None or asked.player is None:
        raise _bad_code(_RESETS)
    hashed = accounts.hash_new_password(new_password, field="new_password")
    with write_transaction():
        player = Player.objects.select_for_update(no_key=True).get(pk=asked.player.pk)
        from_staff = _good_code(_RESETS, code, player).purpose == Purpose.LINK
        accounts.set_password(player=player, hashed=hashed)
        going = (
            player.identities.all() if from_staff else player.identities.filter(by_password=True)
        )
        unlinked = list(going.order_by("created_at"))
        sanctions.leave_traces(player)
        going.delete()
        if from_staff:
            # After the sign-out, which takes the player out of the queue.
            guard(player)
            # Staff may have used the link themselves. With no other way in, the player cannot
            # play on unaware, and nothing that staff added outlives the player's own reset.
            drop_other_ways_in(player)
        _void_codes(player)
        return Reset(player, accounts.issue_token(player), unlinked)


def drop_other_ways_in(player: Player) -> None:
    """Leave only the password: no email, code or identity. The player is locked."""
    _set_email(player, None)
    player.identities.all().delete()


def _set_email(player: Player, email: str | None) -> None:
    sanctions.leave_traces(player)
    if player.email and player.email != email:
        mail.tell_former_address(player, player.email)
    player.email = email
    player.save(update_fields=["email"])
    _void_codes(player)


def _void_codes(player: Player) -> None:
    player.mail_codes.exclude(purpose=Purpose.NOTICE).delete()


def _good_code(purposes: tuple[Purpose, ...], code: str, player: Player) -> MailCode:
    found = _codes(purposes, code).filter(player=player).first()
    if found is None or not mail.still_stands(found, player):
        raise _bad_code(purposes)
    return found


def _codes(purposes: tuple[Purpose, ...], code: str) -> QuerySet[MailCode]:
    digest = accounts.digest_of("".join(code.lower().split()))
    return MailCode.objects.filter(
        purpose__in=purposes, digest=digest, expires_at__gt=timezone.now()
    )


def _bad_code(purposes: tuple[Purpose, ...]) -> Problem:
    whose = ", or another account asked for it" if Purpose.CONFIRM in purposes else ""
    detail = f"That code is wrong, used or out of date{whose}. Ask for a new link."
    return Problem("invalid_credentials", detail, "bad_code")
