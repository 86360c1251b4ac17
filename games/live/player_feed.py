"""The feed of one player: their invites, and the games that wait for them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from clubs.models import Token
from games.live.feed import Feed
from games.models import Game, Invite, InviteStatus
from games.services.rendering import show_invite

# An invite is stamped before it commits, and by another machine's clock.
_SLACK = timedelta(seconds=30)


class PlayerFeed(Feed):
    def __init__(self, token: Token) -> None:
        super().__init__(token, token.player_id)
        self.read_at = timezone.now()
        self._invites: dict[UUID, str] | None = None
        self._turns: dict[UUID, int] = {}

    def catch_up(self, invites: Sequence[Invite], turns: dict[UUID, int]) -> None:
        known, self._invites = self._invites, {}
        for invite in invites:
            status = self._invites[invite.pk] = invite.status_now
            if known is None:
                news = status == InviteStatus.PENDING
            else:
                news = status != known.get(invite.pk)
            if news:
                self.send("invite", show_invite(invite) | {"status": status})
        for game_id, turn in turns.items():
            if self._turns.get(game_id) != turn:
                self.send("your_turn", {"game": str(game_id), "turn": turn})
        self._turns = turns

    def concerns(self, invite: Invite) -> bool:
        return invite.closed_at is None or invite.closed_at >= self.read_at - _SLACK


def fill_player_feeds(feeds: Sequence[PlayerFeed]) -> None:
    """Bring these feeds up to date with two queries, however many they are."""
    if not feeds:
        return
    now, players = timezone.now(), {feed.player_id for feed in feeds}
    since = min(feed.read_at for feed in feeds) - _SLACK

    invites: dict[UUID, list[Invite]] = defaultdict(list)
    theirs = Invite.objects.filter(Q(host__in=players) | Q(player__in=players))
    recent = theirs.filter(Q(closed_at=None) | Q(closed_at__gte=since))
    for invite in recent.shown().order_by("created_at"):
        invites[invite.host_id].append(invite)
        invites[invite.player_id].append(invite)

    turns: dict[UUID | None, dict[UUID, int]] = defaultdict(dict)
    seated = Game.objects.filter(Q(host__in=players) | Q(partner__in=players))
    waiting = seated.filter(turn_player__isnull=False)
    for player_id, game_id, turn in waiting.values_list("turn_player", "pk", "turn_number"):
        turns[player_id][game_id] = turn

    for feed in feeds:
        feed.catch_up(list(filter(feed.concerns, invites[feed.player_id])), turns[feed.player_id])
        feed.read_at = now
