"""What a request shows, besides its token, to change the ways in to an account."""

from typing import Any

from clubs.accounts import id_tokens, ownership
from clubs.models import Player
from common import limits
from common.api.fields import Text
from common.problems import invalid

PASSWORD_LENGTH = 256


def password_field(**options: Any) -> Text:
    return Text(max_length=PASSWORD_LENGTH, trim_whitespace=False, **options)


def id_token_field(**options: Any) -> Text:
    return Text(max_length=16_384, **options)


def proof_field() -> Text:
    minutes = id_tokens.FRESH_SECONDS // 60
    words = f"An ID token of one of the account's identities, at most {minutes} minutes old."
    return id_token_field(required=False, help_text=words)


def own_password_field() -> Text:
    return password_field(required=False, help_text="Required, unless `proof` is sent.")


def owner_from(player: Player, body: dict[str, Any], field: str = "password") -> ownership.Owner:
    """By the password in `field`, or else by `proof`."""
    if field not in body and "proof" not in body:
        raise invalid(field, "This field is required, unless `proof` is sent.", "required")
    limits.PASSWORD_TRIES.spend(player.pk)
    if field in body:
        called = field.replace("_", " ")
        return ownership.by_password(player=player, password=body[field], called=called)
    return ownership.by_identity(player=player, id_token=body["proof"])
