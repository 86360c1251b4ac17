"""Read a game's events."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import chain
from typing import NamedTuple
from uuid import UUID

import msgspec
import orjson

from common import sql
from games import models
from games.engine.events import Event, Json, stored_form, to_millis
from games.engine.facts import FACTS
from games.store.table import reading

_LAST_SEQ = 2**31 - 1
#: Well inside what either database allows in one statement.
_SPANS_AT_ONCE = 200
_SELECT = "SELECT game_id, seq, type, at, data, hash FROM games_event WHERE "


class Span(NamedTuple):
    """The events of a game with `after < seq <= upto`."""

    game_id: UUID
    after: int
    upto: int


class EventRow(NamedTuple):
    """An event as the database gave it. Decoding waits, so that damage stops only its own game."""

    seq: int
    type: str
    at: datetime
    data: str
    hash: str

    def event(self) -> Event:
        return Event(self.seq, self._millis, msgspec.json.decode(self.data, type=FACTS[self.type]))

    def stored(self) -> Json:
        """Exactly what was stored, well formed or not, as a record holds it."""
        data = orjson.loads(self.data)
        return stored_form(self.seq, self.type, self._millis, data) | {"hash": self.hash}

    @property
    def _millis(self) -> int:
        return to_millis(sql.read_time(self.at))


def events(game_id: UUID, *, after: int = 0, upto: int = _LAST_SEQ) -> list[Event]:
    """Unredacted events, oldest first."""
    with reading(game_id):
        return [row.event() for row in rows(game_id, after=after, upto=upto)]


def stored_events(game_id: UUID, *, upto: int = _LAST_SEQ) -> list[Json]:
    with reading(game_id):
        return [row.stored() for row in rows(game_id, upto=upto)]


def rows(game_id: UUID, *, after: int = 0, upto: int = _LAST_SEQ) -> list[EventRow]:
    return rows_in([Span(game_id, after, upto)])[game_id]


def rows_in(spans: Sequence[Span]) -> defaultdict[UUID, list[EventRow]]:
    """The events in any of the spans, by game and in order."""
    found: defaultdict[UUID, list[EventRow]] = defaultdict(list)
    for start in range(0, len(spans), _SPANS_AT_ONCE):
        batch = spans[start : start + _SPANS_AT_ONCE]
        wanted = sql.repeated("(game_id = %s AND seq > %s AND seq <= %s)", len(batch), " OR ")
        for game_id, *row in sql.read(f"{_SELECT}{wanted} ORDER BY game_id, seq", chain(*batch)):
            found[sql.read_uuid(game_id)].append(EventRow(*row))
    return found


def turn_of(data: Json) -> int | None:
    """An event's `turn` column, which only a move fills."""
    return data.get("turn") if "by" in data else None


def move_at(game_id: UUID, turn: int) -> tuple[int, Json] | None:
    """The `seq` and the data of the move that has this turn number."""
    moves = models.Event.objects.filter(game=game_id, turn=turn)
    return next(iter(moves.values_list("seq", "data")), None)
