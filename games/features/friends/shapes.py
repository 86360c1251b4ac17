"""Friends as the API shows them."""

from collections.abc import Sequence
from uuid import UUID

from rest_framework.serializers import BooleanField, ChoiceField

from clubs.api.shapes import Player, show_player
from common.api.fields import Shape
from games.engine.events import Json
from games.features.friends.models import FriendRequest, FriendStatus
from games.live import presence


class Friend(Shape):
    player = Player()
    status = ChoiceField(FriendStatus.values, help_text="`sent` and `received` are requests.")
    online = BooleanField(
        allow_null=True, help_text="Had a stream open in the last minute. Null except for a friend."
    )


def show_friends(seen_by: Sequence[tuple[FriendRequest, UUID]]) -> list[Json]:
    """Each row, as the player whose id comes with it sees it."""
    others = [row.other if row.player_id == viewer else row.player for row, viewer in seen_by]
    online = presence.online([each.pk for each in others])
    shown = []
    for (row, viewer), other in zip(seen_by, others, strict=True):
        asking = FriendStatus.SENT if row.player_id == viewer else FriendStatus.RECEIVED
        shown.append(
            {
                "player": show_player(other),
                "status": str(FriendStatus.FRIEND if row.accepted_at else asking),
                "online": other.pk in online if row.accepted_at else None,
            }
        )
    return shown
