"""What the routes of a game share."""

from collections.abc import Callable, Sequence
from typing import Any
from uuid import UUID

from clubs.api.base import Route
from clubs.api.creation import creation
from common.api import minimal
from common.api.openapi import Handler, Json, operation
from games.api.inputs import ViewQuery
from games.api.shapes import GameView
from games.engine.cards import Order
from games.play.access import readable
from games.play.rendering import feature_fields, show_view
from games.store.table import Table

#: What any change to a game can answer.
AT_THE_TABLE = ("not_found", "forbidden", "game_over")


def view_operation(
    name: str, *, parameters: Sequence[Any] = (), **more: Any
) -> Callable[[Handler], Handler]:
    """Describe a route that answers with the caller's view."""
    return operation(name, answer=GameView, parameters=[ViewQuery, *parameters], **more)


def game_creation(name: str, **more: Any) -> Callable[[Handler], Handler]:
    """Describe a route that opens a game. Its keys never expire."""

    def again(route: TableRoute, game_id: UUID) -> Any:
        return route.view(readable(game_id, route.player))

    return creation(
        name, answer=GameView, parameters=[ViewQuery], again=again, lasting=True, **more
    )


class TableRoute(Route):
    """A route that answers with the caller's view."""

    def initial(self, *args: Any, **kwargs: Any) -> None:
        super().initial(*args, **kwargs)
        # Read before the handler runs, or a bad `?sort=` would refuse a move that was made.
        asked = self.request.META.get("QUERY_STRING") and "sort" in self.request.query_params
        self.order: Order = self.query(ViewQuery)["sort"] if asked else "suit"

    def view(self, table: Table) -> Json:
        if minimal.is_asked_for(self.request):  # only these two are sent, as headers
            revision = feature_fields(table, self.player.pk)["revision"]
            return {"id": str(table.game.pk), "revision": revision}
        return show_view(table, self.player.pk, self.order)

    @property
    def table(self) -> Table:
        """The game that the path names."""
        return readable(self.kwargs["game_id"], self.player)
