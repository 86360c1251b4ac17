"""What the routes of a game share."""

from collections.abc import Callable, Sequence
from typing import Any

from rest_framework.response import Response

from clubs.api.base import Route
from common.api.openapi import Handler, operation
from games.api.inputs import ViewQuery
from games.api.shapes import GameView
from games.engine.cards import Order
from games.services.rendering import show_view
from games.store.table import Table

#: What any change to a game can answer.
AT_THE_TABLE = ("not_found", "forbidden", "game_over")


def view_operation(
    name: str, *, parameters: Sequence[Any] = (), **more: Any
) -> Callable[[Handler], Handler]:
    """Describe a route that answers with the caller's view."""
    return operation(name, answer=GameView, parameters=[ViewQuery, *parameters], **more)


class TableRoute(Route):
    """A route that answers with the caller's view."""

    def initial(self, *args: Any, **kwargs: Any) -> None:
        super().initial(*args, **kwargs)
        # Read before the handler runs, or a bad `?sort=` would refuse a move that was made.
        asked = "sort" in self.request.query_params
        self.order: Order = self.query(ViewQuery)["sort"] if asked else "suit"

    def view(self, table: Table, status: int = 200) -> Response:
        return Response(show_view(table, self.player.pk, self.order), status)
