"""The feed of one game: its events, then the reader's view."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from uuid import UUID

from clubs.models import Membership, Token
from common import sql
from games.engine.cards import Order
from games.engine.events import Event, Json, redact
from games.engine.view import show_you
from games.live.feed import Feed, as_message
from games.services.access import is_party
from games.services.rendering import bare_view, feature_fields, show_event
from games.store import log
from games.store.loading import game_rows
from games.store.log import Span
from games.store.table import DamagedGame, Table, reading

EVENTS_IN_A_BATCH = 500
_VERSIONS = "SELECT id, version FROM games_game WHERE status != 'waiting' AND id"
_NOBODY = _NO_CLUB = UUID(int=0)


class News:
    """A table and some of its events. What all readers see alike is rendered once."""

    def __init__(self, table: Table, events: Sequence[Event]) -> None:
        self.table = table
        self._events = [(event, as_message(redact(event, None))) for event in events]

    def messages(self, viewer: UUID) -> Iterator[tuple[int, bytes]]:
        for event, public in self._events:
            if event.data.insiders:
                yield event.seq, as_message(show_event(event, self.table.state, viewer))
            else:
                yield event.seq, public

    def view(self, viewer: UUID, order: Order) -> Json:
        state = self.table.state
        return self._spectators_view | {"you": show_you(state, state.seat_of(str(viewer)), order)}

    @cached_property
    def _spectators_view(self) -> Json:
        return bare_view(self.table, _NOBODY, "suit")


class GameFeed(Feed):
    def __init__(self, token: Token, table: Table, after: int, order: Order) -> None:
        super().__init__(token, table.game.pk)
        self.after = after
        self.order = order
        self.version = table.state.version
        #: Set for a reader who has no place at the table, and so needs to be in this club.
        self.watching_from: UUID | None = None
        self._shown: object = None

    @classmethod
    def opened(cls, token: Token, table: Table, *, after: int | None, order: Order) -> "GameFeed":
        version = table.state.version
        feed = cls(token, table, version if after is None else min(after, version), order)
        feed.beat()
        _, after, upto = feed.wanted(table)
        events = log.events(feed.topic, after=after, upto=upto) if upto > after else []
        feed.catch_up(News(table, events))
        return feed

    def wanted(self, table: Table) -> Span:
        return Span(
            self.topic, self.after, min(table.state.version, self.after + EVENTS_IN_A_BATCH)
        )

    def catch_up(self, news: News) -> None:
        """`news` holds the events that are wanted."""
        table = news.table
        state, party = table.state, is_party(table, self.player_id)
        self.watching_from = None if party else table.game.club_id or _NO_CLUB
        for seq, message in news.messages(self.player_id):
            self.send_message(message)
            self.after = seq
        self.version, self.behind = state.version, self.after < state.version
        if self.behind:
            return
        # A feature's fields, such as an invite, can change without an event.
        fields = feature_fields(table, self.player_id)
        if (state.version, fields) != self._shown:
            self._shown = (state.version, fields)
            self.send("view", news.view(self.player_id, self.order) | fields)
        if state.over:
            self.send("end", {"version": state.version, "status": state.status})
            self.closed = True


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
        if not feed.closed:
            readers[feed.wanted(tables[feed.topic])].append(feed)
    rows = log.rows_in([span for span in readers if span.after < span.upto])
    for (game_id, after, upto), waiting in readers.items():
        with _apart(waiting), reading(game_id):
            events = {row.seq: row.event() for row in rows[game_id] if after < row.seq <= upto}
            news = News(tables[game_id], list(events.values()))
            for feed in waiting:
                feed.catch_up(news)


def out_of_date(feeds: Sequence[GameFeed]) -> list[GameFeed]:
    """The feeds that may have missed a nudge, found without loading their games."""
    statement = sql.among(_VERSIONS, "uuid")
    found = sql.read(statement, [sql.listed({feed.topic for feed in feeds})]) if feeds else ()
    versions = {sql.read_uuid(game_id): version for game_id, version in found}
    return [feed for feed in feeds if versions.get(feed.topic) != feed.after]


def close_former_members(feeds: Sequence[GameFeed]) -> None:
    watchers = [feed for feed in feeds if feed.watching_from]
    if not watchers:
        return
    rows = Membership.objects.current().filter(player__in={feed.player_id for feed in watchers})
    members = set(rows.values_list("club", "player"))
    for feed in watchers:
        if (feed.watching_from, feed.player_id) not in members:
            feed.cut_off()


@contextmanager
def _apart(feeds: Sequence[GameFeed]) -> Iterator[None]:
    """One unreadable game must not silence every other stream."""
    try:
        yield
    except DamagedGame:
        for feed in feeds:
            feed.cut_off()
