"""The players whom the caller blocks."""

from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api import shapes
from clubs.api.base import Route
from clubs.moderation import blocks
from common.api.base import PageQuery
from common.api.openapi import operation, page_of


class BlocksRoute(Route):
    tag = "safety"

    @operation("list_blocks", answer=page_of(shapes.Block), parameters=[PageQuery])
    def get(self, request: Request) -> Response:
        """The players whom the caller blocks, newest first."""
        rows = self.player.blocks.select_related("blocked")
        return self.page(rows, shapes.show_block, order=("-pk",))


class BlockRoute(Route):
    tag = "safety"

    @operation("block_player", errors=["not_found", "limit_reached"])
    def put(self, request: Request, player_id: UUID) -> Response:
        """Never be matched or seated with this player. Blocking twice changes nothing."""
        self.body()
        blocks.block(player=self.player, other_id=player_id)
        return Response(status=204)

    @operation("unblock_player", errors=["not_found"])
    def delete(self, request: Request, player_id: UUID) -> Response:
        """Lift the caller's block, if there is one."""
        self.body()
        blocks.unblock(player=self.player, other_id=player_id)
        return Response(status=204)
