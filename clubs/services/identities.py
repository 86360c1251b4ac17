"""Signing in with an identity, and linking one to an account. Accounts never merge."""

import secrets
from collections.abc import Callable
from uuid import UUID

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError

from clubs.models import Identity, Player
from clubs.services import accounts
from clubs.services.id_tokens import Proof
from common import limits
from common.db import write_transaction
from common.problems import Problem, not_found


def sign_in(
    *,
    proof: Proof,
    display_name: str | None = None,
    caller: Player | None = None,
    before_new_player: Callable[[], object] = lambda: None,
) -> tuple[Player, str]:
    """The identity's player. A new identity goes to `caller` if a guest, or else a new player."""
    if _owner(proof) is None:
        try:
            with write_transaction():
                player = accounts.lock_player(caller) if caller else None
                if player is None or not player.guest:
                    before_new_player()
                    player = _new_player()
                player.from_identity = True
                player.display_name = display_name or player.display_name
                player.save()
                Identity.objects.create(player=player, **proof._asdict())
                return player, accounts.issue_token(player)
        except IntegrityError:
            pass  # another request with this identity came first
    with write_transaction():
        linked = Identity.objects.filter(**proof._asdict()).values("player")
        owner = Player.objects.select_for_update(no_key=True).filter(pk__in=linked).first()
        # Asked again under the lock, so that an identity just unlinked lets nobody in.
        if owner is None or _owner(proof) != owner.pk:
            raise Problem("invalid_credentials", "That identity has just been unlinked.")
        if not owner.is_active:
            raise Problem("invalid_credentials", "Staff have deactivated this account.")
        return owner, accounts.issue_token(owner)


def link(*, player: Player, proof: Proof) -> Identity:
    """For a player who has passed `accounts.check_password`. Linking again changes nothing."""
    try:
        with write_transaction():
            accounts.lock_with_password(player)
            if linked := player.identities.filter(**proof._asdict()).first():
                return linked
            limits.IDENTITIES.check(player.identities.count)
            return Identity.objects.create(player=player, **proof._asdict())
    except IntegrityError:
        raise Problem("identity_taken", "That identity signs in to another account.") from None


def identity_of(player: Player, identity_id: UUID) -> Identity:
    identity = player.identities.filter(pk=identity_id).first()
    if identity is None:
        raise not_found("identity")
    return identity


def unlink(*, player: Player, identity_id: UUID) -> None:
    with write_transaction():
        player = accounts.lock_player(player)
        identity_of(player, identity_id).delete()
        if not (player.username or player.identities.exists()):
            raise Problem("last_way_in", "This identity is the only way in to your account.")


def _owner(proof: Proof) -> UUID | None:
    return Identity.objects.filter(**proof._asdict()).values_list("player", flat=True).first()


def _new_player() -> Player:
    # The token's own `name` may be a real one, which the player has not chosen to show.
    name = f"Player {secrets.randbelow(9000) + 1000}"
    accounts.count_new("registered")
    return Player(display_name=name, password=make_password(None))
