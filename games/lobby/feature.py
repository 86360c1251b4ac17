"""Where the lobby takes part in a game's life."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Q

from clubs.models import Player
from games.engine.events import Json, to_datetime
from games.lobby import invites, shapes
from games.lobby.models import Invite, InviteStatus
from games.lobby.shapes import show_invite
from games.services.features import Feature, Notice
from games.store.table import Table


class Lobby(Feature):
    def view_schema(self) -> dict[str, Any]:
        return {
            "invite": shapes.Invite(allow_null=True, help_text="The open invite, while waiting.")
        }

    def view_fields(self, table: Table, viewer: UUID) -> Json:
        invite = None
        if table.state.status == "waiting":
            invite = invites.open_invites(table.game.pk).shown().first()
        return {"invite": show_invite(invite) if invite else None}

    def replay_fields(self, then: Table, viewer: UUID) -> Json:
        invite, moment = None, to_datetime(then.state.at)
        if then.state.status == "waiting":
            sent = Invite.objects.filter(game=then.game.pk, created_at__lte=moment)
            invite = (
                sent.filter(expires_at__gt=moment).exclude(closed_at__lte=moment).shown().first()
            )
        return {"invite": show_invite(invite) | {"status": "pending"} if invite else None}

    def at_milestone(self, table: Table) -> None:
        if table.game.status == "waiting" and table.state.over:
            invites.close_open_invite(table.game.pk, InviteStatus.CANCELLED)

    def games_awaiting(self, player: Player) -> Iterable[UUID]:
        invited = Invite.objects.filter(player=player, status=InviteStatus.PENDING)
        return invited.values_list("game", flat=True)

    def forget(self, player: Player) -> None:
        for game_id in self.games_awaiting(player):
            invites.close_open_invite(game_id, InviteStatus.DECLINED)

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
