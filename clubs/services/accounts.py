"""Becoming a player, signing in and out, and ceasing to be one."""

import secrets
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any
from uuid import UUID

from django.contrib.auth.backends import AllowAllUsersModelBackend
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone

from clubs import metrics
from clubs.models import Player, Token
from common import sql
from common.db import write_transaction
from common.problems import Problem, invalid, not_found

TICKET_LIFE = timedelta(minutes=2)
_TICKET_SALT = "stream-ticket"
_GOOD_TOKENS = """FROM clubs_token JOIN clubs_player ON clubs_player.id = player_id
    WHERE is_active AND digest"""
_TOKEN = f"SELECT player_id, username, display_name {_GOOD_TOKENS} = %s"


def create_guest(*, display_name: str | None = None) -> tuple[Player, str]:
    """A new player, and the secret of their first token."""
    name = display_name or f"Guest {secrets.randbelow(9000) + 1000}"
    with write_transaction():
        player = Player.objects.create(display_name=name, password=make_password(None))
        count_new("guest")
        return player, issue_token(player)


def register(
    *, username: str, password: str, display_name: str | None = None, guest: Player | None = None
) -> tuple[Player, str]:
    """Give `guest`, or a new player, a username and a password."""
    hashed = hash_new_password(password, field="password")
    try:
        with write_transaction():
            player = lock_player(guest) if guest else Player(display_name=username)
            if not player.guest:
                raise Problem("already_registered", "This token's player is registered already.")
            player.username, player.password = username, hashed
            player.display_name = display_name or player.display_name
            player.save()
            if not guest:
                count_new("registered")
            return player, issue_token(player)
    except IntegrityError:
        raise Problem("username_taken", f"The username {username} is taken.") from None


def count_new(kind: str) -> None:
    transaction.on_commit(metrics.NEW_PLAYERS.labels(kind).inc)


def log_in(*, username: str, password: str) -> tuple[Player, str]:
    if player := authenticate(username=username, password=password):
        with write_transaction():
            # A password changed during the slow check above must not let this login through.
            if lock_player(player).password == player.password:
                return player, issue_token(player)
    raise Problem("invalid_credentials", "That username and password do not match.")


def authenticate(*, username: str, password: str) -> Player | None:
    """Whose password this is. Only somebody who knows it learns that the account is shut."""
    player = AllowAllUsersModelBackend().authenticate(None, username=username, password=password)
    if player and not player.is_active:
        raise Problem(
            "invalid_credentials",
            "The password is right, but staff have deactivated this account. "
            "Ask them to reactivate it.",
        )
    return player


def change_password(*, token: Token, old_password: str, new_password: str) -> None:
    check_password(player=token.player, password=old_password, called="old password")
    set_password(player=token.player, password=new_password, keep=token)


def check_password(*, player: Player, password: str, called: str = "password") -> None:
    """Before any change to the ways in to an account, for which a token is not enough."""
    if player.guest:
        raise Problem("forbidden", "This needs a password, and a guest has none. Register first.")
    if player.username is None:
        detail = "This needs a password, and an account that came from an identity has none."
        raise Problem("forbidden", detail)
    if not player.check_password(password):
        raise Problem("invalid_credentials", f"The {called} is wrong.")


def lock_with_password(player: Player) -> Player:
    """`lock_player`, unless the password has changed since the slow `check_password`."""
    locked = lock_player(player)
    if locked.password != player.password:
        raise Problem("invalid_credentials", "The password has just been changed.")
    return locked


def set_password(*, player: Player, password: str, keep: Token | None = None) -> None:
    """Set a password, and sign out every device but `keep`."""
    player.password = hash_new_password(password, field="new_password")
    with write_transaction():
        Player.objects.filter(pk=player.pk, erased_at=None).update(password=player.password)
        player.tokens.exclude(pk=keep.pk if keep else "").delete()


def rename(*, player: Player, display_name: str) -> None:
    with write_transaction():
        Player.objects.filter(pk=player.pk, erased_at=None).update(display_name=display_name)
    player.display_name = display_name


def log_out(*, token: Token) -> None:
    with write_transaction():
        token.delete()


def log_out_device(*, player: Player, device_id: UUID) -> None:
    with write_transaction():
        if not player.tokens.filter(public_id=device_id).delete()[0]:
            raise not_found("device")


def log_out_everywhere(*, player: Player) -> None:
    with write_transaction():
        player.tokens.all().delete()


def drop_other_ways_in(*, player: Player) -> None:
    """Leave only the password: no email, no code that was mailed, and no identity."""
    with write_transaction():
        Player.objects.filter(pk=player.pk).update(email=None)
        player.mail_codes.all().delete()
        player.identities.all().delete()


def erase(*, player: Player) -> None:
    """Leave a tombstone. `games.services.accounts.delete_account` does the whole job."""
    with write_transaction():
        player.tokens.all().delete()
        drop_other_ways_in(player=player)
        player.groups.clear()
        player.user_permissions.clear()
        Player.objects.filter(pk=player.pk).update(
            username=None,
            display_name="",
            password=make_password(None),
            is_active=False,
            is_staff=False,
            is_superuser=False,
            erased_at=timezone.now(),
        )


def lock_player(player: Player) -> Player:
    """Make one player's requests take turns. Lock order: player, game, club, membership."""
    locked = Player.objects.select_for_update(no_key=True).filter(pk=player.pk).first()
    if locked is None or not locked.is_active:  # pruned, or erased
        raise Problem("not_authenticated", "This account is closed.")
    return locked


def issue_token(player: Player) -> str:
    secret = secrets.token_urlsafe(32)
    Token.objects.create(digest=digest_of(secret), player=player)
    return secret


def token_for_secret(secret: str) -> Token | None:
    return _token(digest_of(secret))


def issue_ticket(token: Token) -> tuple[str, datetime]:
    """A stand-in for `token` that may go in a stream's URL, and when it expires."""
    now = timezone.now().replace(microsecond=0)
    return signing.dumps(token.pk, salt=_TICKET_SALT), now + TICKET_LIFE


def token_for_ticket(ticket: str) -> Token | None:
    try:
        return _token(signing.loads(ticket, salt=_TICKET_SALT, max_age=TICKET_LIFE))
    except signing.BadSignature:
        return None


def signed_in(digests: Collection[str]) -> set[str]:
    """Those of these tokens that are still good."""
    statement = sql.among(f"SELECT digest {_GOOD_TOKENS}", "text")
    return {digest for (digest,) in sql.read(statement, [sql.listed(digests)])}


def tokens_beside(
    digests: Collection[str], statement: str, values: Sequence[object], width: int
) -> tuple[dict[str, Token], list[Sequence[Any]]]:
    """Those of these tokens that are good, and in the same trip the rows of `statement`."""
    good = sql.among(f"SELECT digest, player_id, username, display_name {_GOOD_TOKENS}", "text")
    both = f"""SELECT NULL, NULL, NULL, NULL, * FROM ({statement}) AS along
        UNION ALL SELECT *{", NULL" * width} FROM ({good}) AS good"""
    found = sql.read(both, [*values, sql.listed(digests)])
    tokens = {row[0]: _token_from(*row[:4]) for row in found if row[0]}
    return tokens, [row[4:] for row in found if not row[0]]


def _token(digest: str) -> Token | None:
    return next((_token_from(digest, *row) for row in sql.read(_TOKEN, [digest])), None)


def _token_from(digest: str, player_id: UUID | str, *names: str) -> Token:
    """Every request needs one, so it holds little. Any other column is fetched if it is used."""
    values = [sql.read_uuid(player_id), *names]
    token = Token.from_db("default", ("digest", "player_id"), [digest, values[0]])
    token.player = Player.from_db("default", ("id", "username", "display_name"), values)
    return token


def digest_of(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def hash_new_password(password: str, *, field: str) -> str:
    try:
        validate_password(password)
    except ValidationError as error:
        first = error.error_list[0]  # Django's codes are the reasons
        params = {"min": first.params["min_length"]} if first.params else {}
        raise invalid(field, " ".join(error.messages), str(first.code), **params) from None
    return make_password(password)
