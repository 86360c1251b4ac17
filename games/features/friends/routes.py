"""A player's friends."""

from uuid import UUID

from clubs.api.base import Route
from common.api.base import PageQuery
from common.api.openapi import Json, operation, page_of
from games.features.friends import friendships
from games.features.friends.shapes import Friend, show_friends


class FriendsRoute(Route):
    tag = "friends"

    @operation("list_friends", answer=page_of(Friend), parameters=[PageQuery])
    def get(self) -> Json:
        """The caller's friends, and the requests that they have sent or received, newest first."""
        rows = friendships.listed_for(self.player)
        page = self.page(rows, lambda row: (row, self.player.pk), order=("-asked_at", "-id"))
        return page | {"results": show_friends(page["results"])}


class FriendRoute(Route):
    tag = "friends"

    @operation("add_friend", errors=["not_found", "forbidden", "limit_reached"])
    def put(self, player_id: UUID) -> None:
        """Ask a player to be friends, or accept if they have asked."""
        friendships.ask(player=self.player, other_id=player_id)

    @operation("remove_friend")
    def delete(self, player_id: UUID) -> None:
        """Decline or withdraw a request, or end a friendship. The other is not told."""
        friendships.part(player_id=self.player.pk, other_id=player_id)
