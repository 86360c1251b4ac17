"""Invites and tables as the API takes and shows them."""

from rest_framework.serializers import (
    BooleanField,
    ChoiceField,
    DateTimeField,
    IntegerField,
    UUIDField,
)

from clubs.api.shapes import ClubName, Player, show_named, show_player
from common.api.base import PageQuery
from common.api.fields import Body, Choice, Id, Shape
from common.api.json import show_time
from games.api.inputs import WordList
from games.api.shapes import Rules, by_seat, one_of
from games.engine.events import Json
from games.engine.seats import SEATS
from games.engine.state import Status
from games.lobby import models
from games.lobby.models import InviteStatus
from games.play.rendering import show_rules
from games.store.table import Table


class NewInvite(Body):
    player = Id(
        help_text="In Duo, a member of the club. At a `table`, a friend, clubmate or tablemate."
    )
    seat = Choice(SEATS, required=False, help_text="The first free one, if left out.")


class SeatChoice(Body):
    seat = Choice(SEATS)


class Joining(Body):
    seat = Choice(SEATS, required=False, help_text="The first free one, if left out.")


class InvitesQuery(PageQuery):
    status = WordList(InviteStatus.values, required=False)


class Invite(Shape):
    id = UUIDField()
    game = UUIDField()
    club = ClubName(allow_null=True, help_text="Null at a `table` outside any club.")
    seat = ChoiceField(SEATS)
    host = Player()
    player = Player()
    rules = Rules()
    turn_seconds = IntegerField(allow_null=True, help_text="Null at a `table` with no clock.")
    status = ChoiceField(InviteStatus.values)
    expires_at = DateTimeField()


def show_invite(invite: models.Invite) -> Json:
    return {
        "id": str(invite.pk),
        "game": str(invite.game_id),
        "club": {"id": str(invite.club.pk), "name": invite.club.name} if invite.club else None,
        "seat": invite.seat,
        "host": show_player(invite.host),
        "player": show_player(invite.player),
        "rules": show_rules(invite.rules),
        "turn_seconds": invite.turn_seconds or None,
        "status": invite.status_now,
        "expires_at": show_time(invite.expires_at),
    }


class TableByCode(Shape):
    """What anyone with the code may know before joining."""

    game = UUIDField()
    status = one_of(Status)
    host = Player(allow_null=True)
    rules = Rules()
    turn_seconds = IntegerField(allow_null=True, help_text="Null at a `table` with no clock.")
    locked = BooleanField(help_text="The host has shut it to newcomers.")
    seats = by_seat("SeatHolders", lambda: Player(allow_null=True))()


def show_table(table: Table) -> Json:
    state = table.state
    shown = {player: show_named(player, name) for player, name in table.names.items()}
    return {
        "game": str(table.game.pk),
        "status": state.status,
        "host": shown.get(state.host or ""),
        "rules": vars(state.rules),
        "turn_seconds": state.settings.turn_seconds,
        "locked": state.locked,
        "seats": {seat: shown.get(state.holders.get(seat, "")) for seat in SEATS},
    }
