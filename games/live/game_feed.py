"""The feed of one game: its events, then the reader's view."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from uuid import UUID

from clubs.models import Membership, Token
from games.engine.cards import Order
from games.engine.events import Event
from games.live.feed import Feed
from games.models import Game
from games.services.access import has_sat
from games.services.rendering import show_event, show_view
from games.store import log
from games.store.log import Span, Table

logger = logging.getLogger(__name__)

EVENTS_IN_A_BATCH = 500


class GameFeed(Feed):
    def __init__(self, token: Token, table: Table, after: int, order: Order) -> None:
        super().__init__(token, table.game.pk)
        self.after = after
        self.order = order
        self.version = table.state.version
        #: Set for a reader who never sat here, and so needs to stay in this club.
        self.watching_from = None if has_sat(table.game, self.player_id) else table.game.club_id
        self._shown: object = None

    @classmethod
    def opened(cls, token: Token, table: Table, *, after: int | None, order: Order) -> "GameFeed":
        version = table.state.version
        feed = cls(token, table, version if after is None else min(after, version), order)
        feed.beat()
        _, after, upto = feed.wanted(table)
        feed.catch_up(table, log.events(feed.topic, after=after, upto=upto) if upto > after else [])
        return feed

    def wanted(self, table: Table) -> Span:
        return Span(
            self.topic, self.after, min(table.state.version, self.after + EVENTS_IN_A_BATCH)
        )

    def catch_up(self, table: Table, events: Sequence[Event]) -> None:
        """`events` holds those that are wanted, in order, and may hold others."""
        state, (_, after, upto) = table.state, self.wanted(table)
        for event in events:
            if after < event.seq <= upto:
                self.send_event(show_event(event, state, self.player_id))
                self.after = event.seq
        self.version, self.behind = state.version, self.after < state.version
        if self.behind:
            return
        if has_sat(table.game, self.player_id):
            self.watching_from = None
        view = show_view(table, self.player_id, self.order)
        # An invite changes a waiting table's view without an event.
        shown = (state.version, view["invite"] and view["invite"]["id"])
        if shown != self._shown:
            self._shown = shown
            self.send("view", view)
        if state.over:
            self.send("end", {"version": state.version, "status": state.status})
            self.closed = True


def fill_game_feeds(feeds: Sequence[GameFeed]) -> None:
    """Bring these feeds up to date with two queries, however many they are."""
    following: dict[UUID, list[GameFeed]] = defaultdict(list)
    for feed in feeds:
        following[feed.topic].append(feed)
    tables = {}
    for row in log.rows(following):
        with _apart(following[row.game.pk]):
            tables[row.game.pk] = row.table()

    spans = {feed.wanted(tables[feed.topic]) for feed in feeds if not feed.closed}
    events: dict[UUID | None, dict[int, Event]] = defaultdict(dict)
    for game_id, event, _ in log.events_in([span for span in spans if span.after < span.upto]):
        events[game_id][event.seq] = event
    for game_id, table in tables.items():
        in_order = sorted(events[game_id].values())
        with _apart(following[game_id]):
            for feed in following[game_id]:
                feed.catch_up(table, in_order)


def out_of_date(feeds: Sequence[GameFeed]) -> list[GameFeed]:
    """The feeds that may have missed a hint, found without loading their games."""
    games = Game.objects.filter(pk__in={feed.topic for feed in feeds})
    versions = {
        pk: version
        for pk, version, status in games.values_list("pk", "version", "status")
        if status != "waiting"
    }
    return [feed for feed in feeds if versions.get(feed.topic) != feed.after]


def close_former_members(feeds: Sequence[GameFeed]) -> None:
    watchers = [feed for feed in feeds if feed.watching_from]
    rows = Membership.objects.current().filter(player__in={feed.player_id for feed in watchers})
    members = set(rows.values_list("club", "player")) if watchers else set()
    for feed in watchers:
        if (feed.watching_from, feed.player_id) not in members:
            feed.cut_off()


@contextmanager
def _apart(feeds: Sequence[GameFeed]) -> Iterator[None]:
    """One unreadable game must not silence every other stream."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError):
        logger.exception("A game could not be streamed", extra={"game": str(feeds[0].topic)})
        for feed in feeds:
            feed.cut_off()
