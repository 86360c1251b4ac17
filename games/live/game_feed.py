"""The feed of one game: its events, then the reader's view."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, Literal, NamedTuple
from uuid import UUID

from clubs.models import Membership
from common.db import sql
from games.engine.cards import Order
from games.engine.events import Json, redact
from games.engine.view import show_you
from games.live.changes import FieldLost, changes
from games.live.feed import Feed, Reader, as_message
from games.play.access import is_party
from games.play.rendering import bare_view, feature_fields, show_event
from games.store import log
from games.store.loading import game_rows
from games.store.log import EventRow, Span
from games.store.table import DamagedGame, Table, reading

EVENTS_IN_A_BATCH = 500
_LOG_ENDS = "SELECT id, version, log_hash FROM games_game WHERE status != 'waiting' AND id"
_NOBODY = _NO_CLUB = UUID(int=0)

Views = Literal["all", "changes", "none"]


class Held(NamedTuple):
    """What a reader says that it has. `log_hash` may be that of any view, as answers bring some."""

    after: int | None = None
    log_hash: str | None = None
    revision: int | None = None

    def is_lost(self, table: Table, viewer: UUID) -> bool:
        """Whether any of it is missing from the game, as after a restore."""
        game, version, revision = table.game, table.state.version, self.revision or 0
        if (self.after or 0) > version:
            return True
        if revision > version and revision > feature_fields(table, viewer)["revision"]:
            return True
        if self.log_hash in (None, game.log_hash):
            return False
        return not log.has_hash(game.pk, self.log_hash)


class News:
    """A table and its events after `after`. What all readers see alike is rendered once."""

    def __init__(self, table: Table, after: int, rows: Iterable[EventRow]) -> None:
        self.table = table
        by_seq = {row.seq: row for row in rows}
        self.hashes = {seq: row.hash for seq, row in by_seq.items()}
        self.hashes.setdefault(table.state.version, table.game.log_hash)
        with reading(table.game.pk):
            events = [row.event() for seq, row in by_seq.items() if seq > after]
        self._events = [(event, as_message(redact(event, None))) for event in events]
        self._compared: tuple[Json | None, Json] = None, {}

    def messages(self, viewer: UUID) -> Iterator[tuple[int, bytes]]:
        for event, public in self._events:
            if event.data.insiders:
                yield event.seq, as_message(show_event(event, self.table.state, viewer))
            else:
                yield event.seq, public

    def you(self, viewer: UUID, order: Order) -> Json:
        state = self.table.state
        return {"you": show_you(state, state.seat_of(str(viewer)), order)}

    @cached_property
    def shared_view(self) -> Json:
        return bare_view(self.table, _NOBODY, "suit")

    def shared_changes(self, since: Json) -> Json:
        """Most readers hold the very same earlier view."""
        if since is not self._compared[0]:
            self._compared = since, changes(since, self.shared_view)
        return self._compared[1]


class GameFeed(Feed):
    def __init__(
        self, reader: Reader, table: Table, after: int, order: Order, views: Views
    ) -> None:
        super().__init__(reader, table.game.pk)
        self.after = after
        #: Of the event at `after`. If the log has another there, it is another history.
        self.log_hash: str | None = None
        self.order, self.views = order, views
        #: The reader's last view, if they are sent its changes: the shared part, and their own.
        self._theirs: tuple[Json, Json] | None = None
        self.version = table.state.version
        #: Set for a reader who has no place at the table, and so needs to be in this club.
        self.watching_from: UUID | None = None
        self._shown: object = None

    @classmethod
    def opened(
        cls, reader: Reader, table: Table, *, order: Order, views: Views = "all", **held: Any
    ) -> "GameFeed":
        """`held` has the fields of a `Held`."""
        version, theirs = table.state.version, Held(**held)
        feed = cls(reader, table, version if theirs.after is None else theirs.after, order, views)
        feed.beat()
        if theirs.is_lost(table, feed.reader.id):
            feed.reset(version)
        _, after, upto = feed.wanted(table)
        with reading(feed.topic):
            rows = log.rows(feed.topic, after=after, upto=upto)
        feed.catch_up(News(table, after, rows))
        return feed

    @property
    def can_wait(self) -> bool:
        return self.behind or self.watching_from is not None or not self.reader.needs_a_club

    def wanted(self, table: Table) -> Span:
        return Span(
            self.topic, self.after, min(table.state.version, self.after + EVENTS_IN_A_BATCH)
        )

    def reset(self, version: int) -> None:
        """Start again from the first event. The `id` moves an `EventSource`'s place back too."""
        self.send_message(b"id: 0\n")
        self.send("reset", {"version": version})
        self.after, self.log_hash, self.revision, self._shown = 0, None, None, None
        self.version, self.behind, self._theirs = version, True, None

    def catch_up(self, news: News) -> None:
        """`news` holds the events that are wanted."""
        table = news.table
        state, party = table.state, is_party(table, self.reader.id)
        free = party or not self.reader.needs_a_club
        self.watching_from = None if free else table.game.club_id or _NO_CLUB
        if self.log_hash and self.log_hash != news.hashes.get(self.after):
            self.reset(state.version)
            return
        for seq, message in news.messages(self.reader.id):
            self.send_message(message)
            self.after = seq
        self.log_hash = news.hashes.get(self.after)
        self.version, self.behind = state.version, self.after < state.version
        if not self.behind:
            self._show(news)

    def _show(self, news: News) -> None:
        state = news.table.state
        if self.views != "none":
            # A feature's fields, such as an invite, can change without an event, and so be lost.
            fields = feature_fields(news.table, self.reader.id)
            if fields["revision"] < (self.revision or 0):
                self.reset(state.version)
                return
            if (state.version, fields) != self._shown:
                self._shown, self.revision = (state.version, fields), fields["revision"]
                self._send_view(news, news.you(self.reader.id, self.order) | fields)
        if state.over:
            self.send("end", {"version": state.version, "status": state.status})
            self.closed = True

    def _send_view(self, news: News, own: Json) -> None:
        held = self._theirs
        self._theirs = (news.shared_view, own) if self.views == "changes" else None
        if held:
            with suppress(FieldLost):
                return self.send("changes", news.shared_changes(held[0]) | changes(held[1], own))
        return self.send("view", news.shared_view | own)


def fill_game_feeds(feeds: Sequence[GameFeed]) -> None:
    """Bring these feeds up to date with two queries, however many they are."""
    following: dict[UUID, list[GameFeed]] = defaultdict(list)
    for feed in feeds:
        following[feed.topic].append(feed)
    tables = {}
    for row in game_rows(following):
        with _apart(following[row.game.pk]):
            tables[row.game.pk] = row.table()

    # Readers of one game are nearly always at the same place, and share its events.
    readers: dict[Span, list[GameFeed]] = defaultdict(list)
    for feed in feeds:
        if feed.closed:
            continue
        if feed.topic in tables:
            readers[feed.wanted(tables[feed.topic])].append(feed)
        else:  # it began after the backup that was restored
            feed.reset(0)
            feed.closed = True
    # Each span takes in the last event that was sent, whose hash shows that it is still there.
    rows = log.rows_in([Span(game, low - 1, high) for game, low, high in readers if low < high])
    for (game_id, after, upto), waiting in readers.items():
        with _apart(waiting), reading(game_id):
            theirs = [row for row in rows[game_id] if after <= row.seq <= upto]
            if after < upto and not theirs:  # it is packed
                theirs = log.rows(game_id, after=max(after - 1, 0), upto=upto)
            news = News(tables[game_id], after, theirs)
            for feed in waiting:
                feed.catch_up(news)


def out_of_date(feeds: Sequence[GameFeed]) -> list[GameFeed]:
    """The feeds that may have missed a change, found without loading their games."""
    statement = sql.among(_LOG_ENDS, "uuid")
    found = sql.read(statement, [sql.listed({feed.topic for feed in feeds})]) if feeds else ()
    ends = {sql.read_uuid(game_id): (version, log_hash) for game_id, version, log_hash in found}
    return [feed for feed in feeds if ends.get(feed.topic) != (feed.after, feed.log_hash)]


def close_former_members(feeds: Sequence[GameFeed]) -> None:
    watchers = [feed for feed in feeds if feed.watching_from]
    if not watchers:
        return
    rows = Membership.objects.current().filter(player__in={feed.reader.id for feed in watchers})
    members = set(rows.values_list("club", "player"))
    for feed in watchers:
        if (feed.watching_from, feed.reader.id) not in members:
            feed.cut_off()


@contextmanager
def _apart(feeds: Sequence[GameFeed]) -> Iterator[None]:
    """One unreadable game must not silence every other stream."""
    try:
        yield
    except DamagedGame:
        for feed in feeds:
            feed.cut_off()
