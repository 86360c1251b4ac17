"""Invites and rematches."""

from uuid import UUID

from clubs.api.base import Route
from clubs.api.creation import creation
from common import pools
from common.api.openapi import Json, operation, page_of
from games.api.base import AT_THE_TABLE, TableRoute, game_creation, view_operation
from games.api.games import CREATING
from games.lobby import invites
from games.lobby.rematch import rematch
from games.lobby.shapes import Invite, InvitesQuery, NewInvite, show_invite
from games.lobby.table_routes import SEATING

_ANSWERING = ("not_found", "forbidden", "invite_expired", "invite_closed")


class _Route(Route):
    tag = "invites"


class GameInvitesRoute(_Route):
    @creation(
        "create_invite",
        body=NewInvite,
        answer=Invite,
        again=lambda route, made: show_invite(invites.find(invite_id=made, player=route.player)),
        errors=[*AT_THE_TABLE, *SEATING, "wrong_phase", "seat_held"],
        example={"player": "7d1c5a3e-92b4-4f60-8c17-5e0b6a9d4f22"},
    )
    def post(self, game_id: UUID, body: Json) -> Json:
        """Offer a seat at a table that is waiting. For the host."""
        invite = invites.invite(
            game_id=game_id, host=self.player, player_id=body["player"], seat=body.get("seat")
        )
        return show_invite(invite)


class InvitesRoute(_Route):
    @operation("list_invites", answer=page_of(Invite), parameters=[InvitesQuery])
    def get(self) -> Json:
        """The invites that the caller sent or received, newest first."""
        found, query = invites.invites_of(self.player), self.query(InvitesQuery)
        if statuses := query.get("status"):
            found = found.with_status(*statuses)
        return self.page(found, show_invite, order=("-created_at", "-id"))


class InviteRoute(_Route):
    @operation("get_invite", answer=Invite, errors=["not_found"])
    def get(self, invite_id: UUID) -> Json:
        """One invite that the caller sent or received."""
        return show_invite(invites.find(invite_id=invite_id, player=self.player))


class AcceptRoute(TableRoute):
    tag = "invites"

    @view_operation("accept_invite", errors=[*_ANSWERING, "not_a_member", "limit_reached"])
    def post(self, invite_id: UUID) -> Json:
        """Take the seat. In Duo that deals the first hand. Accepting twice is safe."""
        return self.view(invites.accept(invite_id=invite_id, player=self.player))


class DeclineRoute(_Route):
    @operation("decline_invite", answer=Invite, errors=_ANSWERING)
    def post(self, invite_id: UUID) -> Json:
        """Turn an invite down."""
        return show_invite(invites.decline(invite_id=invite_id, player=self.player))


class CancelRoute(_Route):
    @operation("cancel_invite", answer=Invite, errors=_ANSWERING)
    def post(self, invite_id: UUID) -> Json:
        """Take an invite back. For the host."""
        return show_invite(invites.cancel(invite_id=invite_id, player=self.player))


def _rematch_digest(route: Route) -> str:
    """The old game's id, since the request holds nothing else."""
    route.body()
    return str(route.kwargs["game_id"].hex)


class RematchRoute(TableRoute):
    pool = pools.NEW_GAMES
    tag = "games"

    @game_creation(
        "create_rematch",
        digest=_rematch_digest,
        errors=["not_found", "forbidden", "game_not_over", *CREATING, *SEATING],
    )
    def post(self, game_id: UUID) -> Json:
        """Open a table with the same settings and invite the others, or sit at the one opened."""
        return self.view(rematch(game_id=game_id, player=self.player))
