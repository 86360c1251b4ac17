"""Read a game's events."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

import msgspec
import orjson
from django.db import connection

from common.db import sql
from games import models
from games.engine.events import Event, Json, stored_form, to_millis
from games.engine.facts import FACTS
from games.store.table import reading

_LAST_SEQ = 2**31 - 1
# One lookup in the index for each span, whatever either planner guesses about their number.
_SELECT = {
    "postgresql": """SELECT event.* FROM json_to_recordset(%s) AS span(id uuid, low int, high int),
        LATERAL (SELECT game_id, seq, type, at, data, hash FROM games_event
        WHERE game_id = span.id AND seq > low AND seq <= high ORDER BY seq) AS event""",
    "sqlite": """SELECT game_id, seq, event.type, at, data, hash FROM json_each(%s)
        CROSS JOIN games_event AS event ON game_id = json_extract(value, '$.id')
        AND seq > json_extract(value, '$.low') AND seq <= json_extract(value, '$.high')""",
}
_ENCODED = {
    "postgresql": """SELECT json_agg(event)::text FROM (SELECT seq, type,
        to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS at, data, hash
        FROM games_event WHERE game_id = %s ORDER BY seq) AS event""",
    "sqlite": """SELECT json_group_array(json_object('seq', seq, 'type', type,
        'at', strftime('%%Y-%%m-%%dT%%H:%%M:%%fZ', at), 'data', json(data), 'hash', hash))
        FROM (SELECT * FROM games_event WHERE game_id = %s ORDER BY seq)""",
}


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


def encoded_events(game_id: UUID) -> str:
    """`stored_events` as JSON. The database writes it, which leaves this process free for moves."""
    [(text,)] = sql.read(_ENCODED[connection.vendor], [game_id])
    return text or "[]"


def rows(game_id: UUID, *, after: int = 0, upto: int = _LAST_SEQ) -> list[EventRow]:
    return rows_in([Span(game_id, after, upto)])[game_id]


def rows_in(spans: Sequence[Span]) -> defaultdict[UUID, list[EventRow]]:
    """The events in any of the spans, by game and in order."""
    found: defaultdict[UUID, list[EventRow]] = defaultdict(list)
    wanted = [{"id": game_id.hex, "low": after, "high": upto} for game_id, after, upto in spans]
    if wanted:
        for game_id, *row in sql.read(_SELECT[connection.vendor], [sql.listed(wanted)]):
            found[sql.read_uuid(game_id)].append(EventRow(*row))
    for of_a_game in found.values():
        of_a_game.sort(key=attrgetter("seq"))
    return found


def turn_of(data: Json) -> int | None:
    """An event's `turn` column, which only a move fills."""
    return data.get("turn") if "by" in data else None


def move_at(game_id: UUID, turn: int) -> tuple[int, Json] | None:
    """The `seq` and the data of the move that has this turn number."""
    moves = models.Event.objects.filter(game=game_id, turn=turn)
    return next(iter(moves.values_list("seq", "data")), None)
