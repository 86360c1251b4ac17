"""An account's email, and resetting its password by mail."""

from typing import Any

from django.core.validators import EmailValidator
from django.utils.crypto import salted_hmac
from rest_framework.exceptions import ValidationError

from clubs.accounts import addresses, mail, recovery, ways_in
from clubs.accounts.routes.players import PASSWORD_RULES
from clubs.accounts.routes.proof import own_password_field, owner_from, password_field, proof_field
from clubs.api.base import OpenRoute, Route
from clubs.models import EMAIL_LENGTH, Purpose
from common import limits, pools
from common.api.fields import Body, Text
from common.api.openapi import Json, operation
from common.reasons import because

_ADDRESS = EmailValidator(code=because("not_an_email"))
EXAMPLE_CODE = "5d41c0ffee4b2a76b9719d911017c592"


class Email(Text):
    def __init__(self) -> None:
        super().__init__(max_length=EMAIL_LENGTH, help_text="Trimmed, and in any letter case.")

    def to_internal_value(self, data: Any) -> str:
        try:
            address = addresses.normalised(super().to_internal_value(data))
            sent_to = addresses.in_ascii(address)
        except ValueError:
            raise ValidationError(_ADDRESS.message, _ADDRESS.code) from None
        _ADDRESS(sent_to)
        # Django also takes quoted names and a few that SMTP cannot carry.
        if not sent_to.isascii() or '"' in address:
            raise ValidationError(_ADDRESS.message, _ADDRESS.code)
        return address


class ResetRequest(Body):
    email = Email()


class EmailChange(ResetRequest):
    password = own_password_field()
    proof = proof_field()


class MailedCode(Body):
    code = Text(max_length=128, help_text="What follows `code=` in the link.")


class PasswordReset(MailedCode):
    new_password = password_field(help_text=PASSWORD_RULES)


class EmailRoute(Route):
    tag = "account"
    pool = pools.PASSWORDS

    @operation(
        "set_email",
        body=EmailChange,
        errors=["invalid_credentials", "forbidden"],
        example={"email": "ada@example.com", "password": "queen of trumps"},
    )
    def post(self, body: Json) -> None:
        """Ask for a mail whose code confirms the address. A taken address answers the same."""
        mail.require_mail()
        owner = owner_from(self.player, body)
        _spend_mail(self.address, Purpose.CONFIRM, body["email"])
        recovery.ask_to_confirm(owner=owner, email=body["email"])


class ConfirmEmailRoute(Route):
    tag = "account"

    @operation(
        "confirm_email",
        body=MailedCode,
        errors=["invalid_credentials", "forbidden"],
        example={"code": EXAMPLE_CODE},
    )
    def post(self, body: Json) -> None:
        """Make the address the caller's `email`. Only the account that asked for it can."""
        mail.require_mail()
        recovery.confirm_email(player=self.player, **body)


class ResetRoute(OpenRoute):
    tag = "account"

    @operation(
        "request_reset",
        body=ResetRequest,
        errors=["forbidden"],
        example={"email": "ada@example.com"},
    )
    def post(self, body: Json) -> None:
        """Ask for a mail whose code resets the password. An unknown address answers the same."""
        ways_in.require("password")
        mail.require_mail()
        _spend_mail(self.address, Purpose.RESET, body["email"])
        recovery.ask_to_reset(**body)


def _spend_mail(address: str, purpose: Purpose, email: str) -> None:
    limits.MAILS_ASKED_FOR.spend(address)
    # Keyed, or Redis would confirm a guessed address. By purpose, or a stranger's confirmations,
    # which a taken address never gets, could use up its owner's resets.
    limits.MAILS.spend(salted_hmac(f"mail {purpose}", email, algorithm="sha256").hexdigest())
