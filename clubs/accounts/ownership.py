"""Changing the ways in to an account. A token may be stolen, so the owner proves who they are."""

from dataclasses import dataclass

from clubs.accounts import accounts, claims, id_tokens, identities
from clubs.accounts.id_tokens import Proof
from clubs.models import Identity, Player, Token
from clubs.moderation import sanctions
from common import limits
from common.db import write_transaction
from common.problems import Problem


@dataclass(frozen=True)
class Owner:
    """A player who has given their password, or else `proof` of one of their identities."""

    player: Player
    proof: Proof | None = None

    def lock(self) -> Player:
        """`lock_player`, unless what they showed has been withdrawn since the slow check."""
        locked = accounts.lock_player(self.player)
        if self.proof:
            identities.admit(locked, _own_identity(locked, self.proof), self.proof)
        elif locked.password != self.player.password:
            raise Problem(
                "invalid_credentials", "The password has just been changed.", "wrong_password"
            )
        return locked

    @property
    def rests_on_password(self) -> bool:
        return self.proof is None or _own_identity(self.player, self.proof).by_password


def by_password(*, player: Player, password: str, called: str = "password") -> Owner:
    _refuse_a_guest(player)
    if player.username is None:
        detail = "This account has no password. Send a fresh token of its identity as `proof`."
        raise Problem("forbidden", detail, "needs_password")
    if not player.check_password(password):
        raise Problem("invalid_credentials", f"The {called} is wrong.", "wrong_password")
    return Owner(player)


def by_identity(*, player: Player, id_token: str) -> Owner:
    _refuse_a_guest(player)
    id_tokens.require_providers()
    proof = id_tokens.verify(id_token=id_token)
    id_tokens.require_fresh(proof)
    _own_identity(player, proof)
    return Owner(player, proof)


def add_password(
    *,
    owner: Owner,
    username: str,
    password: str,
    secret: str | None,
    display_name: str | None = None,
) -> tuple[Player, str]:
    hashed = accounts.hash_new_password(password, field="password")
    with write_transaction():
        player = owner.lock()
        if player.username:
            raise Problem("already_registered", "This account has a username already.")
        accounts.give_username(player, username, hashed, display_name)
        return player, accounts.keep_or_issue_token(player, secret)


def change_password(*, owner: Owner, new_password: str, keep: Token) -> None:
    if owner.player.username is None:
        raise Problem(
            "forbidden",
            "A password needs a username: send both to /auth/register.",
            "needs_password",
        )
    hashed = accounts.hash_new_password(new_password, field="new_password")
    with write_transaction():
        accounts.set_password(player=owner.lock(), hashed=hashed, keep=keep)


def link(*, owner: Owner, proof: Proof) -> Identity:
    """Linking again changes nothing."""
    with write_transaction():
        player = owner.lock()
        identity = identities.named_by(proof).filter(player=player).first()
        if identity is None:
            limits.IDENTITIES.check(player.identities.count)
            if not claims.is_free(repr(proof), identities.named_by(proof)):
                raise Problem("identity_taken", "That identity signs in to another account.")
            identity = player.identities.create(
                issuer=proof.issuer, subject=proof.subject, by_password=owner.rests_on_password
            )
        identities.admit(player, identity, proof)
        sanctions.inherit(player)
        return identity


def _own_identity(player: Player, proof: Proof) -> Identity:
    identity = identities.named_by(proof).filter(player=player).first()
    if identity is None:
        raise Problem(
            "invalid_credentials", "The proof is of no identity of this account.", "bad_id_token"
        )
    return identity


def _refuse_a_guest(player: Player) -> None:
    if player.guest:
        raise Problem(
            "forbidden",
            "This needs a password, and a guest has none. Register first.",
            "needs_password",
        )
