"""Becoming a player, signing in and out, and ceasing to be one."""

import secrets
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any
from uuid import UUID

from django.contrib.auth.backends import AllowAllUsersModelBackend
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import OperationalError, transaction
from django.db.models.functions import Lower
from django.utils import timezone
from prometheus_client import Counter

from clubs.accounts import claims
from clubs.models import Player, SeenToken, Token
from clubs.moderation import names
from common.api.json import show_time
from common.clock import wall_now
from common.db import sql, write_transaction
from common.problems import Problem, invalid, not_found

STREAM_TICKET_LIFE = timedelta(minutes=2)
#: The visits of a guest are noted no more often than this.
VISIT = timedelta(hours=1)
NEW_PLAYERS = Counter("spades_new_players", "Accounts made, by how they began.", ["kind"])
# Made now, since a series that first appears at 1 shows Prometheus no increase.
_COUNTED = {kind: NEW_PLAYERS.labels(kind) for kind in ("guest", "registered")}
_STREAM_TICKET_SALT = "stream-ticket-with-expiry"
_TOKENS = """SELECT digest, expires_at, suspended_at, suspended_until{more}
    FROM clubs_token JOIN clubs_player ON clubs_player.id = player_id WHERE is_active AND digest"""
# In the model's order, which `from_db` relies on.
_KNOWN = ("id", "username", "display_name", "suspended_at", "suspended_until")


def create_guest(*, display_name: str | None = None) -> tuple[Player, str]:
    """A new player, and the secret of their first token."""
    with write_transaction():
        player = new_player("guest")
        choose_name(player, display_name)
        player.save()
        return player, issue_token(player)


def new_player(kind: str) -> Player:
    """Not yet saved, and with a name to go on with."""
    count_new(kind)
    name = f"{'Guest' if kind == 'guest' else 'Player'} {secrets.randbelow(9000) + 1000}"
    return Player(display_name=name, password=make_password(None))


def choose_name(player: Player, display_name: str | None) -> None:
    """The player's own choice, if they made one. It is not saved."""
    if display_name and display_name != player.display_name:
        if player.name_locked:
            raise Problem("forbidden", "Staff have locked your name.", "name_locked")
        names.check_player_name(display_name, is_staff=player.is_staff)
        player.display_name = display_name


def register(
    *,
    username: str,
    password: str,
    display_name: str | None = None,
    guest: Player | None = None,
    secret: str | None = None,
) -> tuple[Player, str]:
    """Give `guest`, or a new player, a username and a password. `secret` is the guest's token."""
    hashed = hash_new_password(password, field="password")
    with write_transaction():
        player = lock_player(guest) if guest else Player()
        if not player.guest:
            hint = "" if player.username else " To add a password, send `proof` of its identity."
            raise Problem("already_registered", f"This token's player is registered already.{hint}")
        give_username(player, username, hashed, display_name)
        if not guest:
            count_new("registered")
        return player, keep_or_issue_token(player, secret)


def give_username(player: Player, username: str, hashed: str, display_name: str | None) -> None:
    """In a transaction, for a player who is new or locked."""
    holders = Player.objects.alias(folded=Lower("username")).filter(folded=username.lower())
    if not claims.is_free(username.lower(), holders):
        raise Problem("username_taken", f"The username {username} is taken.")
    player.username, player.password = username, hashed
    choose_name(player, display_name)
    if not player.display_name:
        names.check_username(username)
        player.display_name = username
    player.save()


def count_new(kind: str) -> None:
    transaction.on_commit(_COUNTED[kind].inc)


def log_in(*, username: str, password: str) -> tuple[Player, str]:
    if player := authenticate(username=username, password=password):
        with write_transaction():
            # A password changed during the slow check above must not let this login through.
            if lock_account(player).password == player.password:
                return player, issue_token(player)
    raise Problem(
        "invalid_credentials", "That username and password do not match.", "wrong_password"
    )


def authenticate(*, username: str, password: str) -> Player | None:
    """Whose password this is. Only somebody who knows it learns that the account is shut."""
    player = AllowAllUsersModelBackend().authenticate(None, username=username, password=password)
    if player and not player.is_active:
        raise Problem(
            "invalid_credentials",
            "The password is right, but staff have deactivated this account. "
            "Ask them to reactivate it.",
            "account_closed",
        )
    return player


def set_password(*, player: Player, hashed: str, keep: Token | None = None) -> None:
    """Set a password from `hash_new_password`, and sign out every device but `keep`."""
    player.password = hashed
    with write_transaction():
        Player.objects.filter(pk=player.pk, erased_at=None).update(password=hashed)
        log_out_everywhere(player=player, keep=keep)


def rename(*, player: Player, display_name: str) -> None:
    with write_transaction():
        choose_name(locked := lock_player(player), display_name)
        locked.save(update_fields=["display_name"])
    player.display_name = display_name


def log_out(*, token: Token) -> None:
    with write_transaction():
        hold(token.player_id)
        token.delete()


def log_out_device(*, player: Player, device_id: UUID) -> None:
    with write_transaction():
        hold(player.pk)
        if not player.tokens.filter(public_id=device_id).delete()[0]:
            raise not_found("device")


def log_out_everywhere(*, player: Player, keep: Token | None = None) -> None:
    """The identity tokens that have been issued so far stop working too."""
    with write_transaction():
        hold(player.pk)
        Player.objects.filter(pk=player.pk).update(signed_out_at=wall_now())
        SeenToken.objects.filter(identity__player=player).update(revoked=True)
        player.tokens.exclude(pk=keep.pk if keep else "").delete()


def erase(*, player: Player) -> None:
    """Leave a tombstone. `games.people.accounts.delete_account` does the whole job."""
    with write_transaction():
        player.tokens.all().delete()
        player.mail_codes.all().delete()
        player.identities.all().delete()
        player.groups.clear()
        player.user_permissions.clear()
        Player.objects.filter(pk=player.pk).update(
            username=None,
            email=None,
            external_id=None,
            metadata="{}",
            seen_at=None,
            display_name="",
            password=make_password(None),
            is_active=False,
            is_staff=False,
            is_superuser=False,
            erased_at=timezone.now(),
        )


def lock_player(player: Player) -> Player:
    """Make one player's requests take turns. Lock order: player, game, club, membership."""
    refuse_if_suspended(locked := lock_account(player))
    return locked


def refuse_if_suspended(player: Player) -> None:
    if player.suspended:
        until = player.suspended_until and show_time(player.suspended_until)
        detail = f"This account is suspended{f' until {until}' if until else ''}."
        raise Problem("not_authenticated", detail, "suspended", until=until)


def lock_account(player: Player) -> Player:
    """The same lock, for what a suspended player may do too."""
    locked = hold(player.pk)
    if locked is None or not locked.is_active:  # pruned, or erased
        raise Problem("not_authenticated", "This account is closed.", "account_closed")
    return locked


def hold(player_id: UUID) -> Player | None:
    """The same lock, on an account that may be closed."""
    return Player.objects.select_for_update(no_key=True).filter(pk=player_id).first()


@contextmanager
def holding(player_ids: Iterable[UUID | str]) -> Iterator[None]:
    """A transaction with the same lock on several players, so that none is deleted halfway."""
    with write_transaction():
        players = Player.objects.filter(pk__in=player_ids).order_by("pk")
        list(players.select_for_update(no_key=True).values_list("pk"))
        yield


def keep_or_issue_token(player: Player, secret: str | None) -> str:
    """A device that is signed in as the player goes on with its token, and stays one device."""
    if secret and player.tokens.filter(pk=digest_of(secret)).exists():
        return secret
    return issue_token(player)


def issue_token(player: Player, expires_at: datetime | None = None) -> str:
    secret = secrets.token_urlsafe(32)
    Token.objects.create(digest=digest_of(secret), player=player, expires_at=expires_at)
    return secret


def issue_stream_ticket(token: Token) -> tuple[str, datetime]:
    """A stand-in for `token` that may go in a stream's URL, and when it expires."""
    expires_at = timezone.now().replace(microsecond=0) + STREAM_TICKET_LIFE
    signer = signing.Signer(salt=_STREAM_TICKET_SALT)
    return signer.sign_object([token.pk, int(expires_at.timestamp())]), expires_at


def token_for_stream_ticket(ticket: str) -> Token | None:
    try:
        digest, expires = signing.Signer(salt=_STREAM_TICKET_SALT).unsign_object(ticket)
    except signing.BadSignature:
        return None
    return good_tokens([digest]).get(digest) if timezone.now().timestamp() <= expires else None


def signed_in(digests: Collection[str]) -> set[str]:
    """Those of these tokens that are still good, and whose player is not suspended."""
    now = timezone.now()
    rows = _unexpired(digests)
    return {digest for digest, since, until in rows if not since or (until and until <= now)}


def good_tokens(digests: Collection[str]) -> dict[str, Token]:
    """By digest. Every request needs one, so they hold little: other columns come when used."""
    more = ", player_id, username, display_name, seen_at, clubs_player.created_at"
    tokens = {}
    for digest, since, until, player_id, *rest in _unexpired(digests, more):
        username, name, seen_at, created_at = rest
        values = [sql.read_uuid(player_id), username, name, since, until]
        token = Token.from_db("default", ("digest", "player_id"), [digest, values[0]])
        token.player = Player.from_db("default", _KNOWN, values)
        if timezone.now() - sql.read_time(seen_at or created_at) >= VISIT:
            _note_visit(token.player_id)
        tokens[digest] = token
    return tokens


def _unexpired(digests: Collection[str], more: str = "") -> Iterator[tuple[Any, ...]]:
    statement = sql.among(_TOKENS.format(more=more), "text")
    for digest, expires_at, since, until, *rest in sql.read(statement, [sql.listed(digests)]):
        if not expires_at or timezone.now() < sql.read_time(expires_at):
            yield digest, since and sql.read_time(since), until and sql.read_time(until), *rest


def _note_visit(player_id: UUID) -> None:
    """If the row is held or nothing can be written, the request goes on, and the next one tries."""
    with suppress(OperationalError), write_transaction():
        row = Player.objects.filter(pk=player_id)
        if row.select_for_update(no_key=True, skip_locked=True).values("pk"):
            row.update(seen_at=timezone.now())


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
