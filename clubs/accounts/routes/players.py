"""Signing in and out, and the caller's own account."""

from django.core.validators import RegexValidator

from clubs.accounts import accounts, ownership, ways_in
from clubs.accounts.routes.proof import own_password_field, owner_from, password_field, proof_field
from clubs.api import shapes
from clubs.api.base import OpenRoute, Route
from clubs.models import Player, validate_username
from common import limits, pools
from common.api.fields import NAME_LENGTH, Body, Boolean, Name, Text
from common.api.json import show_time
from common.api.openapi import Json, operation
from common.problems import Problem
from common.reasons import because

PASSWORD_RULES = "8 characters or more, not all digits, and not a common password."
_USERNAME = RegexValidator(
    validate_username.regex, validate_username.message, because("bad_username")
)


class NewGuest(Body):
    display_name = Name(required=False, allow_null=True)


class Credentials(Body):
    username = Text(max_length=NAME_LENGTH)
    password = password_field()


class Registration(NewGuest):
    username = Text(max_length=NAME_LENGTH, validators=[_USERNAME])
    password = password_field(help_text=PASSWORD_RULES)
    proof = proof_field()


class PasswordChange(Body):
    old_password = own_password_field()
    new_password = password_field(help_text=PASSWORD_RULES)
    proof = proof_field()


class Logout(Body):
    everywhere = Boolean(default=False, help_text="Sign every device out.")


class ProfileChange(Body):
    display_name = Name(required=False)


class GuestRoute(OpenRoute):
    @operation(
        "create_guest",
        body=NewGuest,
        answer=shapes.SignIn,
        status=201,
        errors=["forbidden"],
        example={"display_name": "Ada"},
    )
    def post(self, body: Json) -> Json:
        """Become a player with no username. The token is the only way back in."""
        ways_in.require("guest")
        limits.SIGN_UPS.spend(self.address)
        return shapes.show_sign_in(*accounts.create_guest(**body))


class RegisterRoute(Route):
    pool = pools.PASSWORDS
    permission_classes = ()

    @operation(
        "register",
        body=Registration,
        answer=shapes.SignIn,
        status=201,
        errors=["username_taken", "already_registered", "invalid_credentials", "forbidden"],
        example={"username": "ada", "password": "queen of trumps"},
    )
    def post(self, body: Json) -> Json:
        """Create an account, or give a password to the caller's, whose token then goes on.

        A guest needs only their token. An account that came from an identity sends `proof` too.
        """
        ways_in.require("password")
        proof, caller = body.pop("proof", None), self.player if self.request.auth else None
        if caller:  # who has been counted as a new player already
            limits.REGISTRATIONS.spend(caller.pk)
        elif proof:
            raise Problem(
                "not_authenticated", "With `proof`, send the account's token too.", "no_token"
            )
        else:
            limits.SIGN_UPS.spend(self.address)
        if caller and proof:
            owner = ownership.by_identity(player=caller, id_token=proof)
            signed_in = ownership.add_password(owner=owner, secret=self.secret, **body)
        else:
            signed_in = accounts.register(**body, guest=caller, secret=self.secret)
        return shapes.show_sign_in(*signed_in)


class LoginRoute(OpenRoute):
    pool = pools.PASSWORDS

    @operation(
        "log_in",
        body=Credentials,
        answer=shapes.SignIn,
        errors=["invalid_credentials", "forbidden"],
        example={"username": "ada", "password": "queen of trumps"},
    )
    def post(self, body: Json) -> Json:
        """Get a token for this device. Usernames ignore letter case."""
        ways_in.require("password")
        limits.spend_login(self.address, body["username"])
        return shapes.show_sign_in(*accounts.log_in(**body))


class PasswordRoute(Route):
    pool = pools.PASSWORDS

    @operation(
        "change_password",
        body=PasswordChange,
        errors=["invalid_credentials", "forbidden"],
        example={"old_password": "queen of trumps", "new_password": "king of trumps"},
    )
    def post(self, body: Json) -> None:
        """Change the password, and sign the other devices out."""
        owner = owner_from(self.player, body, "old_password")
        ownership.change_password(owner=owner, new_password=body["new_password"], keep=self.token)


class LogoutRoute(Route):
    @operation("log_out", body=Logout, example={"everywhere": False})
    def post(self, body: Json) -> None:
        """Revoke this token, or all of the caller's. Their streams close."""
        if body["everywhere"]:
            accounts.log_out_everywhere(player=self.player)
        else:
            accounts.log_out(token=self.token)


class StreamTicketRoute(Route):
    @operation("create_stream_ticket", answer=shapes.StreamTicket, status=201)
    def post(self) -> Json:
        """Get a short-lived `?ticket=` that opens streams, and nothing else, without a header."""
        ticket, expires_at = accounts.issue_stream_ticket(self.token)
        return {"ticket": ticket, "expires_at": show_time(expires_at)}


class ProfileRoute(Route):
    @operation("get_me", answer=shapes.Me)
    def get(self) -> Json:
        """The caller's account."""
        return shapes.show_me(Player.objects.get(pk=self.player.pk))

    @operation(
        "update_me",
        body=ProfileChange,
        answer=shapes.Me,
        errors=["forbidden"],
        example={"display_name": "Ada L."},
    )
    def patch(self, body: Json) -> Json:
        """Change the name that others see."""
        if body:
            accounts.rename(player=self.player, **body)
        return shapes.show_me(Player.objects.get(pk=self.player.pk))
