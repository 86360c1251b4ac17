"""Invites as the API takes and shows them."""

from rest_framework.serializers import (
    BooleanField,
    ChoiceField,
    DateTimeField,
    IntegerField,
    UUIDField,
)

from clubs.api.shapes import ClubName, Player, show_player
from common.api.base import PageQuery
from common.api.fields import Body, Id, Shape
from common.api.json import show_time
from games.api.inputs import WordList
from games.api.shapes import Rules
from games.engine.events import Json
from games.lobby import models
from games.lobby.models import InviteStatus
from games.services.rendering import show_rules


class NewInvite(Body):
    player = Id(help_text="The id of a member of the table's club.")


class InvitesQuery(PageQuery):
    status = WordList(InviteStatus.values, required=False)
    all = BooleanField(required=False, help_text="Also those to a table with house rules.")


class Invite(Shape):
    id = UUIDField()
    game = UUIDField()
    club = ClubName()
    host = Player()
    player = Player()
    rules = Rules()
    turn_seconds = IntegerField()
    status = ChoiceField(InviteStatus.values)
    expires_at = DateTimeField()


def show_invite(invite: models.Invite) -> Json:
    return {
        "id": str(invite.pk),
        "game": str(invite.game_id),
        "club": {"id": str(invite.club_id), "name": invite.club.name},
        "host": show_player(invite.host),
        "player": show_player(invite.player),
        "rules": show_rules(invite.rules),
        "turn_seconds": invite.turn_seconds,
        "status": invite.status_now,
        "expires_at": show_time(invite.expires_at),
    }
