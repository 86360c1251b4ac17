"""Profiles and the leaderboard."""

from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from clubs.api.base import Route
from clubs.api.shapes import show_player
from clubs.models import Player
from common.api.base import PageQuery
from common.api.openapi import operation, page_of
from common.problems import not_found
from games.features.ratings import ledger
from games.features.ratings.shapes import Profile, RatedPlayer, show_rating
from games.play.figures import stats_of


class ProfileRoute(Route):
    tag = "ratings"

    @operation("get_player", answer=Profile, errors=["not_found"])
    def get(self, request: Request, player_id: UUID) -> Response:
        """A player's name, rating and figures, to anyone who is signed in."""
        player = Player.objects.filter(pk=player_id, erased_at=None).first()
        if player is None:
            raise not_found("player")
        skill = ledger.skill_of(player.pk)
        rating = show_rating(skill) if skill else None
        return Response(show_player(player) | {"rating": rating, "stats": stats_of(player)})


class RatingsRoute(Route):
    tag = "ratings"

    @operation("list_ratings", answer=page_of(RatedPlayer), parameters=[PageQuery])
    def get(self, request: Request) -> Response:
        """The best first, of those with ten `leaderboard_games` and a rated game in 90 days."""
        return self.page(
            ledger.leaderboard(),
            lambda row: {"player": show_player(row.player), "rating": show_rating(row.skill)},
            order=("-mu", "-player_id"),
        )
