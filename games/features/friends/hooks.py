"""Where friends take part in the service."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import connection

from clubs.models import Club, Player
from common.api.json import show_time
from common.db import sql
from games import hooks
from games.api.examples import BO
from games.engine.events import Json
from games.features.friends import friendships
from games.features.friends.models import FriendRequest, FriendStatus
from games.features.friends.shapes import Friend, show_friends

# Plain SQL, since every idle stream asks at each poll, and nearly always finds nothing.
_NEWS = """SELECT id FROM friends_friendrequest
    WHERE NOT hidden AND (accepted_at IS NULL OR accepted_at >= %s) AND other_id {among}"""
_AMONG = {
    "postgresql": "= ANY(ARRAY(SELECT json_array_elements_text(%s)::uuid))",
    "sqlite": "IN (SELECT value FROM json_each(%s))",
}


@hooks.register
class Friends(
    hooks.Acquainter,
    hooks.Partings,
    hooks.PersonalData,
    hooks.Notifier,
    hooks.InSchema,
    hooks.InDemo,
):
    tags = {"friends": "Friends, and which of them are online."}
    enums = {"FriendStatus": FriendStatus.values}

    def examples(self) -> dict[str, Json]:
        return {"Friend": {"player": BO, "status": "friend", "online": True}}

    def fill(self, club: Club, members: Sequence[Player]) -> None:
        first, *others = members[:4]
        for other in others:
            friendships.ask(player=other, other_id=first.pk)
        for other in others[1:]:
            friendships.ask(player=first, other_id=other.pk)

    def acquaints(self, host_id: UUID, player_id: UUID) -> bool:
        return friendships.are_friends(host_id, player_id)

    def keep_apart(self, player_id: UUID, blocked_id: UUID) -> None:
        friendships.part(player_id=player_id, other_id=blocked_id)

    def forget(self, player: Player) -> None:
        friendships.forget(player)

    def export(self, player: Player) -> Json:
        rows = list(friendships.listed_for(player).order_by("asked_at"))
        shown = show_friends([(row, player.pk) for row in rows])
        return {
            "friends": [
                {"player": each["player"], "status": each["status"]}
                | {"since": show_time(row.accepted_at or row.asked_at)}
                for row, each in zip(rows, shown, strict=True)
            ]
        }

    def notice_schema(self) -> dict[str, Any]:
        return {"friend": Friend()}

    def notices(self, player_ids: Collection[UUID], since: datetime) -> Iterable[hooks.Notice]:
        values = [connection.ops.adapt_datetimefield_value(since), sql.listed(player_ids)]
        if not (news := sql.read(_NEWS.format(among=_AMONG[connection.vendor]), values)):
            return
        found = FriendRequest.objects.filter(pk__in=[pk for (pk,) in news])
        rows = list(found.select_related("player").order_by("asked_at"))
        for row, shown in zip(rows, show_friends([(r, r.other_id) for r in rows]), strict=True):
            yield hooks.Notice(
                row.other_id, "friend", str(row.pk), shown, row.accepted_at, may_vanish=True
            )
