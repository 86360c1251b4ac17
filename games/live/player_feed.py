"""The feed of one player: notices such as invites, tables arranged for them, and their turns."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from games.hooks import Notice, Notifier
from games.live.feed import Feed, Reader
from games.models import ARRANGED, Sitter

# A notice is stamped before it commits, and by another machine's clock.
_SLACK = timedelta(seconds=30)


class PlayerFeed(Feed):
    def __init__(self, reader: Reader) -> None:
        super().__init__(reader, reader.id)
        self.read_at = timezone.now()
        self._statuses: dict[str, tuple[str, str | None]] | None = None
        self._open: set[str] = set()
        self._tables: list[UUID] = []
        self._turns: dict[UUID, int] = {}

    def catch_up(
        self, notices: Sequence[Notice], tables: list[UUID], turns: dict[UUID, int]
    ) -> None:
        if self._is_lost(notices, turns):
            self.send("reset", {"version": None})
            self._statuses, self._tables, self._turns = None, [], {}
        self._open = {each.id for each in notices if not (each.closed_at or each.may_vanish)}
        known, self._statuses = self._statuses, {}
        for _, name, key, data, closed_at, _ in notices:
            if closed_at and closed_at < self.read_at - _SLACK:
                continue
            # A ticket can be matched again, in another game, between two reads.
            status = self._statuses[key] = (data["status"], data.get("game"))
            if closed_at is None if known is None else status != known.get(key):
                self.send(name, data)
        for game_id in tables:
            if game_id not in self._tables:
                self.send("table", {"game": str(game_id)})
        self._tables = tables
        for game_id, turn in turns.items():
            if self._turns.get(game_id) != turn:
                self.send("your_turn", {"game": str(game_id), "turn": turn})
        self._turns = turns

    def _is_lost(self, notices: Sequence[Notice], turns: dict[UUID, int]) -> bool:
        """Only a restore makes an open notice vanish without closing, or a turn's number fall."""
        vanished = self._open.difference(each.id for each in notices)
        return bool(vanished) or any(
            turn < self._turns.get(game, 0) for game, turn in turns.items()
        )


def fill_player_feeds(feeds: Sequence[PlayerFeed]) -> None:
    """Bring these feeds up to date with the same few queries, however many they are."""
    if not feeds:
        return
    now, players = timezone.now(), {feed.reader.id for feed in feeds}
    since = min(feed.read_at for feed in feeds) - _SLACK

    notices: dict[UUID, list[Notice]] = defaultdict(list)
    for notifier in Notifier.all():
        for notice in notifier.notices(players, since):
            notices[notice.player_id].append(notice)

    turns: dict[UUID, dict[UUID, int]] = defaultdict(dict)
    tables: dict[UUID, list[UUID]] = defaultdict(list)
    seated = Sitter.objects.filter(player__in=players, unfinished=True, until_seq=None)
    columns = ("player", "game", "game__turn_player", "game__turn_number", "game__labels")
    for player_id, game_id, on_turn, turn, labels in seated.values_list(*columns):
        if ARRANGED in labels:
            tables[player_id].append(game_id)
        if on_turn == player_id:
            turns[player_id][game_id] = turn

    for feed in feeds:
        feed.catch_up(notices[feed.topic], tables[feed.topic], turns[feed.topic])
        feed.read_at = now
