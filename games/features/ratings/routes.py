"""The leaderboard."""

from clubs.api.base import Route
from clubs.api.shapes import show_player
from common.api.base import PageQuery
from common.api.openapi import Json, operation, page_of
from games.features.ratings import ledger
from games.features.ratings.shapes import RatedPlayer, show_rating


class RatingsRoute(Route):
    tag = "ratings"

    @operation("list_ratings", answer=page_of(RatedPlayer), parameters=[PageQuery])
    def get(self) -> Json:
        """The best first, of those with ten `leaderboard_games` and a rated game in 90 days."""
        return self.page(
            ledger.leaderboard(),
            lambda row: {"player": show_player(row.player), "rating": show_rating(row.skill)},
            order=("-mu", "-player_id"),
        )
