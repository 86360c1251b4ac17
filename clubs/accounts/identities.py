"""Signing in with an identity. Accounts never merge."""

from collections.abc import Callable
from uuid import UUID

from django.db.models import QuerySet

from clubs.accounts import accounts, claims, id_tokens
from clubs.accounts.id_tokens import Proof
from clubs.models import Identity, Player
from clubs.moderation import sanctions
from common.db import write_transaction
from common.problems import Problem, not_found


def sign_in(
    *,
    proof: Proof,
    display_name: str | None = None,
    caller: Player | None = None,
    secret: str | None = None,
    before_new_player: Callable[[], object] = lambda: None,
) -> tuple[Player, str]:
    """The identity's player. A new identity goes to `caller` if a guest, or else a new player.

    `secret` is of the caller's token, which goes on if the account is theirs.
    """
    if not named_by(proof).exists():
        with write_transaction():
            player = accounts.lock_account(caller) if caller else None
            if claims.is_free(repr(proof), named_by(proof)):
                if player is None or not player.guest:
                    before_new_player()
                    # Not the token's own `name`, which may be a real one.
                    player = accounts.new_player("registered")
                player.from_identity = True
                accounts.choose_name(player, display_name)
                player.save()
                made = player.identities.create(issuer=proof.issuer, subject=proof.subject)
                admit(player, made, proof)
                sanctions.inherit(player)
                return player, accounts.keep_or_issue_token(player, secret)
    with write_transaction():
        linked = named_by(proof).values("player")[:1]
        owner = Player.objects.select_for_update(no_key=True).filter(pk__in=linked).first()
        # Asked again under the lock, so that an identity just unlinked lets nobody in.
        identity = named_by(proof).first()
        if owner is None or identity is None or identity.player_id != owner.pk:
            raise Problem(
                "invalid_credentials", "That identity has just been unlinked.", "bad_id_token"
            )
        if not owner.is_active:
            raise Problem(
                "invalid_credentials", "Staff have deactivated this account.", "account_closed"
            )
        admit(owner, identity, proof)
        return owner, accounts.keep_or_issue_token(owner, secret)


def named_by(proof: Proof) -> QuerySet[Identity]:
    """The first signs in. There is a second only where Google's two names made two accounts."""
    spellings = id_tokens.spellings_of(proof.issuer)
    return Identity.objects.filter(issuer__in=spellings, subject=proof.subject).order_by("-issuer")


def admit(player: Player, identity: Identity, proof: Proof) -> None:
    """Refuse a token from before the player signed out everywhere. The caller holds their lock."""
    identity.seen_tokens.filter(expires__lt=id_tokens.now() - id_tokens.SKEW_SECONDS).delete()
    seen, _ = identity.seen_tokens.get_or_create(
        digest=proof.digest, defaults={"expires": proof.expires}
    )
    signed_out = int(player.signed_out_at.timestamp()) if player.signed_out_at else None
    if seen.revoked or (signed_out and proof.issued is not None and proof.issued < signed_out):
        raise id_tokens.refused("was issued before its player signed out everywhere")


def identity_of(player: Player, identity_id: UUID) -> Identity:
    identity = player.identities.filter(pk=identity_id).first()
    if identity is None:
        raise not_found("identity")
    return identity


def unlink(*, player: Player, identity_id: UUID) -> None:
    with write_transaction():
        player = accounts.lock_player(player)
        sanctions.leave_traces(player)
        identity_of(player, identity_id).delete()
        if not (player.username or player.external_id or player.identities.exists()):
            raise Problem("last_way_in", "This identity is the only way in to your account.")
