"""Deleting, exporting and resetting an account. They are here since they reach into its games."""

from drf_spectacular.types import OpenApiTypes
from rest_framework.response import Response

from clubs.accounts import recovery, ways_in
from clubs.accounts.routes.players import ProfileRoute
from clubs.accounts.routes.recovery import EXAMPLE_CODE, PasswordReset
from clubs.api import shapes
from clubs.api.base import OpenRoute, Route
from common import limits, pools
from common.api.openapi import Json, operation
from games.people.accounts import delete_account
from games.people.export import export_of
from games.people.staff import guard_link


class MeRoute(ProfileRoute):
    tag = "players"
    open_to_the_suspended = ("DELETE",)

    @operation("delete_me")
    def delete(self) -> None:
        """Leave every unfinished game and club, and erase the name. Logs stay whole."""
        delete_account(player=self.player)


class ExportRoute(Route):
    pool = pools.EXPORTS
    open_to_the_suspended = ("GET",)

    @operation("export_me", answer=OpenApiTypes.OBJECT)
    def get(self) -> Response:
        """Everything that is held about the caller, as a file to save."""
        limits.EXPORTS.spend(self.player.pk)
        download = {"Content-Disposition": 'attachment; filename="spades-export.json"'}
        return Response(export_of(self.token), headers=download)


class ConfirmResetRoute(OpenRoute):
    tag = "account"
    pool = pools.PASSWORDS

    @operation(
        "reset_password",
        body=PasswordReset,
        answer=shapes.SignInAfterReset,
        errors=["invalid_credentials", "forbidden", "game_not_over"],
        example={"code": EXAMPLE_CODE, "new_password": "king of trumps"},
    )
    def post(self, body: Json) -> Json:
        """Set a new password with a code from a mail or from staff, and sign other devices out."""
        ways_in.require("password")
        limits.LOGINS.spend(self.address)
        player, token, unlinked = recovery.reset_password(**body, guard=guard_link)
        removed = {"unlinked": [*map(shapes.show_identity, unlinked)]}
        return shapes.show_sign_in(player, token) | removed
