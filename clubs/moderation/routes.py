"""The players whom the caller blocks."""

from uuid import UUID

from clubs.api import shapes
from clubs.api.base import Route
from clubs.moderation import blocks
from common.api.base import PageQuery
from common.api.openapi import Json, operation, page_of


class BlocksRoute(Route):
    tag = "safety"

    @operation("list_blocks", answer=page_of(shapes.Block), parameters=[PageQuery])
    def get(self) -> Json:
        """The players whom the caller blocks, newest first."""
        rows = self.player.blocks.select_related("blocked")
        return self.page(rows, shapes.show_block, order=("-pk",))


class BlockRoute(Route):
    tag = "safety"

    @operation("block_player", errors=["not_found", "limit_reached"])
    def put(self, player_id: UUID) -> None:
        """Never be matched or seated with this player. Blocking twice changes nothing."""
        blocks.block(player=self.player, other_id=player_id)

    @operation("unblock_player", errors=["not_found"])
    def delete(self, player_id: UUID) -> None:
        """Lift the caller's block, if there is one."""
        blocks.unblock(player=self.player, other_id=player_id)
