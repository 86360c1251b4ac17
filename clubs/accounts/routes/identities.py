"""Signing in with Apple, Google or another provider, and the identities of an account."""

from functools import cached_property, partial
from hashlib import sha256
from uuid import UUID

from clubs.accounts import id_tokens, identities, ownership
from clubs.accounts.routes.players import NewGuest
from clubs.accounts.routes.proof import id_token_field, own_password_field, owner_from, proof_field
from clubs.api import shapes
from clubs.api.base import Route
from clubs.api.creation import creation
from common import limits, pools
from common.api.base import PageQuery
from common.api.fields import Body, Text
from common.api.openapi import Json, operation, page_of

_EXAMPLE = {"id_token": "a.signed.token", "nonce": "c0ffee"}


class IdToken(Body):
    id_token = id_token_field(help_text="The provider's OpenID Connect ID token.")
    nonce = Text(
        max_length=512,
        required=False,
        allow_null=True,
        trim_whitespace=False,
        help_text="If it is sent, the token's `nonce` must be this, or its SHA-256 in hex.",
    )


class IdentitySignIn(IdToken, NewGuest):
    pass


class NewIdentity(IdToken):
    password = own_password_field()
    proof = proof_field()


class OidcRoute(Route):
    tag = "players"
    pool = pools.IDENTITIES
    permission_classes = ()
    open_to_the_suspended = ("POST",)

    @operation(
        "sign_in_with_identity",
        body=IdentitySignIn,
        answer=shapes.SignIn,
        errors=["invalid_credentials", "forbidden"],
        example=_EXAMPLE,
    )
    def post(self, body: Json) -> Json:
        """Sign in as the identity's player. A new identity upgrades a guest whose token is sent."""
        id_tokens.require_providers()
        limits.LOGINS.spend(self.address)
        signed_in = identities.sign_in(
            proof=id_tokens.verify(id_token=body["id_token"], nonce=body.get("nonce")),
            display_name=body.get("display_name"),
            caller=self.player if self.request.auth else None,
            secret=self.secret,
            before_new_player=partial(limits.SIGN_UPS.spend, self.address),
        )
        return shapes.show_sign_in(*signed_in)


class IdentitiesRoute(Route):
    tag = "account"
    pool = pools.IDENTITIES

    @operation("list_identities", answer=page_of(shapes.Identity), parameters=[PageQuery])
    def get(self) -> Json:
        """The identities that sign in to the caller's account, oldest first."""
        theirs = self.player.identities.all()
        return self.page(theirs, shapes.show_identity, order=("created_at", "id"))

    @creation(
        "link_identity",
        body=NewIdentity,
        answer=shapes.Identity,
        again=lambda route, made: shapes.show_identity(identities.identity_of(route.player, made)),
        # Not of the body, which holds the password. It also runs the slow checks before the
        # key's transaction begins.
        digest=lambda route: sha256(ascii(route.checked[1]).encode()).hexdigest(),
        errors=["invalid_credentials", "forbidden", "identity_taken", "limit_reached"],
        example=_EXAMPLE | {"password": "queen of trumps"},
    )
    def post(self, body: Json) -> Json:
        """Let an identity sign in to this account too."""
        owner, proof = self.checked
        identity = ownership.link(owner=owner, proof=proof)
        return shapes.show_identity(identity)

    @cached_property
    def checked(self) -> tuple[ownership.Owner, id_tokens.Proof]:
        """Who asks, and the identity to link."""
        body = self.body(NewIdentity)
        id_tokens.require_providers()
        owner = owner_from(self.player, body)
        return owner, id_tokens.verify(id_token=body["id_token"], nonce=body.get("nonce"))


class IdentityRoute(Route):
    tag = "account"

    @operation("unlink_identity", errors=["not_found", "last_way_in"])
    def delete(self, identity_id: UUID) -> None:
        """Stop an identity from signing in to this account. Devices stay signed in."""
        identities.unlink(player=self.player, identity_id=identity_id)
