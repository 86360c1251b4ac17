"""Deleting an account and exporting it, which are here because they reach into its games."""

from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.base import Route
from clubs.api.players import ProfileRoute
from clubs.api.recovery import ConfirmResetRoute as ConfirmResetRoute
from common import limits, pools
from common.api.openapi import operation
from games.services.accounts import delete_account
from games.services.export import export_of


class MeRoute(ProfileRoute):
    tag = "players"

    @operation("delete_me")
    def delete(self, request: Request) -> Response:
        """Leave every unfinished game and club, and erase the name. Logs stay whole."""
        self.body()
        delete_account(player=self.player)
        return Response(status=204)


class ExportRoute(Route):
    pool = pools.EXPORTS

    @operation("export_me", answer=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """Everything that is held about the caller, as a file to save."""
        limits.EXPORTS.spend(self.player.pk)
        download = {"Content-Disposition": 'attachment; filename="spades-export.json"'}
        return Response(export_of(self.token), headers=download)
