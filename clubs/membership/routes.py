"""Clubs and their members."""

from uuid import UUID

from rest_framework import serializers

from clubs.api import shapes
from clubs.api.base import Route
from clubs.api.creation import creation
from clubs.membership import clubs
from clubs.models import Role
from common import limits
from common.api.base import PageQuery
from common.api.fields import Body, Choice, Name, Shape, Text
from common.api.openapi import Json, operation, page_of

_NEEDS_A_ROLE = ["not_found", "forbidden"]


class NewClub(Body):
    name = Name()


class ClubChange(Body):
    name = Name(required=False)


class JoinCode(Body):
    code = Text(max_length=64, help_text="Letter case, spaces and dashes make no difference.")


class RoleChange(Body):
    role = Choice(Role.values)


class RemovalQuery(Shape):
    ban = serializers.BooleanField(default=False, help_text="Also bar them from joining again.")


class _Route(Route):
    tag = "clubs"


class ClubsRoute(_Route):
    @operation("list_clubs", answer=page_of(shapes.Club), parameters=[PageQuery])
    def get(self) -> Json:
        """The caller's clubs, in the order joined."""
        mine = self.player.memberships.current().select_related("club")
        return self.page(mine, shapes.show_club, order=("pk",))

    @creation(
        "create_club",
        body=NewClub,
        answer=shapes.Club,
        again=lambda route, made: shapes.show_club(clubs.membership_of(route.player, made)),
        errors=["limit_reached"],
        example={"name": "Tuesday Spades"},
    )
    def post(self, body: Json) -> Json:
        """Found a club, as its owner."""
        limits.NEW_CLUBS.spend(self.player.pk)
        return shapes.show_club(clubs.found_club(founder=self.player, **body))


class JoinRoute(_Route):
    @operation(
        "join_club",
        body=JoinCode,
        answer=shapes.Club,
        errors=[*_NEEDS_A_ROLE, "limit_reached"],
        example={"code": "7KQ4M9XW2H"},
    )
    def post(self, body: Json) -> Json:
        """Join the club that has this code. Joining twice changes nothing."""
        limits.spend_join(self.player.pk, self.address)
        return shapes.show_club(clubs.join_club(player=self.player, **body))


class ClubRoute(_Route):
    @operation("get_club", answer=shapes.Club, errors=["not_found"])
    def get(self, club_id: UUID) -> Json:
        """One of the caller's clubs."""
        return shapes.show_club(clubs.membership_of(self.player, club_id))

    @operation(
        "update_club",
        body=ClubChange,
        answer=shapes.Club,
        errors=_NEEDS_A_ROLE,
        example={"name": "Friday Spades"},
    )
    def patch(self, club_id: UUID, body: Json) -> Json:
        """Rename the club. For admins and owners."""
        if body:
            clubs.rename_club(club_id=club_id, by=self.player, **body)
        return shapes.show_club(clubs.membership_of(self.player, club_id))


class JoinCodeRoute(_Route):
    @operation("renew_join_code", answer=shapes.Club, errors=_NEEDS_A_ROLE)
    def post(self, club_id: UUID) -> Json:
        """Replace the join code, so that the old one stops working. For admins and owners."""
        clubs.renew_join_code(club_id=club_id, by=self.player)
        return shapes.show_club(clubs.membership_of(self.player, club_id))


class MembersRoute(_Route):
    @operation(
        "list_members", answer=page_of(shapes.Member), parameters=[PageQuery], errors=["not_found"]
    )
    def get(self, club_id: UUID) -> Json:
        """The club's members, longest-standing first."""
        members = clubs.membership_of(self.player, club_id).club.memberships
        return self.page(members.select_related("player"), shapes.show_member, order=("pk",))


class MemberRoute(_Route):
    @operation(
        "change_role",
        body=RoleChange,
        answer=shapes.Member,
        errors=[*_NEEDS_A_ROLE, "last_owner"],
        example={"role": "admin"},
    )
    def patch(self, club_id: UUID, player_id: UUID, body: Json) -> Json:
        """Change a member's role. For owners."""
        member = clubs.change_role(club_id=club_id, player_id=player_id, by=self.player, **body)
        return shapes.show_member(member)

    @operation("remove_member", parameters=[RemovalQuery], errors=[*_NEEDS_A_ROLE, "last_owner"])
    def delete(self, club_id: UUID, player_id: UUID) -> None:
        """Leave the club, or remove somebody: an admin a plain member, an owner anyone."""
        ban = self.query(RemovalQuery)["ban"]
        clubs.remove_member(club_id=club_id, player_id=player_id, by=self.player, ban=ban)


class BansRoute(_Route):
    @operation(
        "list_bans", answer=page_of(shapes.Ban), parameters=[PageQuery], errors=_NEEDS_A_ROLE
    )
    def get(self, club_id: UUID) -> Json:
        """Who may not join. For admins and owners."""
        bans = clubs.membership_of(self.player, club_id, role=Role.ADMIN).club.bans
        return self.page(bans.select_related("player"), shapes.show_ban, order=("pk",))


class BanRoute(_Route):
    @operation("lift_ban", errors=_NEEDS_A_ROLE)
    def delete(self, club_id: UUID, player_id: UUID) -> None:
        """Let a banned player join again. For admins and owners."""
        clubs.lift_ban(club_id=club_id, player_id=player_id, by=self.player)
