"""`/me`, which gains DELETE here because deleting an account reaches into its games."""

from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.players import ProfileRoute
from common.api.openapi import operation
from games.services.accounts import delete_account


class MeRoute(ProfileRoute):
    tag = "players"

    @operation("delete_me")
    def delete(self, request: Request) -> Response:
        """Leave every unfinished game and club, and erase the name. Logs stay whole."""
        self.body()
        delete_account(player=self.player)
        return Response(status=204)
