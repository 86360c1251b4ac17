"""The feed of one game: its events, then the reader's view."""

import logging
from collections.abc import Callable, Sequence
from functools import cache
from uuid import UUID

from clubs.models import Membership, Token
from games import log
from games.engine.cards import Order
from games.engine.events import Event
from games.live.feed import Feed
from games.log import Table
from games.models import Game
from games.services.access import has_sat
from games.services.showing import show_event, show_view

logger = logging.getLogger(__name__)

EVENTS_IN_A_BATCH = 500

EventReader = Callable[[UUID, int, int], list[Event]]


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
        feed.catch_up(table, _events)
        return feed

    def catch_up(self, table: Table, events: EventReader) -> None:
        state = table.state
        upto = min(state.version, self.after + EVENTS_IN_A_BATCH)
        if upto > self.after:
            for event in events(self.topic, self.after, upto):
                self.send_event(show_event(event, state, self.player_id))
            self.after = upto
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
    """Bring these feeds up to date, reading each game once however many follow it."""
    tables = log.load_many({feed.topic for feed in feeds})
    events = cache(_events)
    for feed in feeds:
        try:
            feed.catch_up(tables[feed.topic], events)
        except (LookupError, TypeError, ValueError):
            # One unreadable game must not silence every other stream.
            logger.exception("A game could not be streamed", extra={"game": str(feed.topic)})
            feed.closed = True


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
        feed.closed |= (feed.watching_from, feed.player_id) not in members


def _events(game_id: UUID, after: int, upto: int) -> list[Event]:
    return log.events(game_id, after=after, upto=upto)
