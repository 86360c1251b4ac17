"""Where the lobby takes part in a game's life."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q
from rest_framework.serializers import CharField, UUIDField

from clubs.models import Player
from games.engine.events import Json, to_datetime
from games.lobby import invites, shapes, tables
from games.lobby.holds import close_all, open_invites
from games.lobby.models import Invite, InviteQuerySet, InviteStatus, Rematch, TableCode
from games.lobby.shapes import show_invite
from games.services.features import Feature, Notice
from games.store.table import Table


class Lobby(Feature):
    def view_schema(self) -> dict[str, Any]:
        return {
            "invite": shapes.Invite(allow_null=True, help_text="Duo's open invite, while waiting."),
            "invites": shapes.Invite(many=True, help_text="The open ones."),
            "code": CharField(allow_null=True, help_text="A `table`'s, for those with a seat."),
            "rematch": UUIDField(allow_null=True, help_text="The game that plays this one again."),
        }

    def view_fields(self, table: Table, viewer: UUID) -> Json:
        state, invited, rematch = table.state, [], None
        if state.status == "waiting":
            invited = _shown(open_invites(table.game.pk))
        elif state.over and state.settings.mode != "solo":
            opened = Rematch.objects.filter(of=table.game.pk).first()
            rematch = str(opened.game_id) if opened else None
        return _fields(table, viewer, invited) | {"rematch": rematch}

    def replay_fields(self, then: Table, viewer: UUID) -> Json:
        if then.state.status != "waiting":
            return self.view_fields(then, viewer)
        moment = to_datetime(then.state.at)
        sent = Invite.objects.filter(game=then.game.pk, created_at__lte=moment)
        held = _shown(sent.filter(expires_at__gt=moment).exclude(closed_at__lte=moment))
        invited = [invite | {"status": "pending"} for invite in held]
        return _fields(then, viewer, invited) | {"rematch": None}

    def at_milestone(self, table: Table) -> None:
        game, state = table.game, table.state
        by_code = state.settings.mode == "table" and not state.settings.queued
        if by_code and not game.status:
            tables.give_code(game)
        if by_code and state.over:
            TableCode.objects.filter(game=game.pk).delete()
        if game.status == "waiting" and state.status != "waiting":
            close_all(Invite.objects.filter(game=game.pk), InviteStatus.CANCELLED)

    def games_awaiting(self, player: Player) -> Iterable[UUID]:
        theirs = invites.invites_of(player).filter(status=InviteStatus.PENDING)
        return theirs.values_list("game", flat=True)

    def forget(self, player: Player) -> None:
        close_all(Invite.objects.filter(player=player), InviteStatus.DECLINED)
        close_all(Invite.objects.filter(host=player), InviteStatus.CANCELLED)

    def sweep(self) -> None:
        invites.expire_lapsed()

    def notices(self, player_ids: Collection[UUID], since: datetime) -> Iterable[Notice]:
        theirs = Invite.objects.filter(Q(host__in=player_ids) | Q(player__in=player_ids))
        recent = theirs.filter(Q(closed_at=None) | Q(closed_at__gte=since))
        for invite in recent.shown().order_by("created_at"):
            shown, name = show_invite(invite), "invite" if invite.classic else "table_invite"
            lapsed_at = None if shown["status"] == InviteStatus.PENDING else invite.expires_at
            for player_id in (invite.host_id, invite.player_id):
                yield Notice(player_id, name, shown, invite.closed_at or lapsed_at)


def _shown(found: InviteQuerySet) -> list[Json]:
    return [show_invite(invite) for invite in found.shown().order_by("created_at", "seat")]


def _fields(table: Table, viewer: UUID, invited: list[Json]) -> Json:
    state = table.state
    seated = state.seat_of(str(viewer)) and not state.over
    return {
        "invite": invited[0] if invited and state.settings.mode == "duo" else None,
        "invites": invited,
        "code": table.game.labels.get("code") if seated else None,
    }
