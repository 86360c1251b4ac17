"""Read a game's events, from its rows or its pack.

The rows go in the commit that brings the pack. So a reader that tries them first misses nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

import msgspec
import orjson
from django.db import connection
from django.db.models import Q

from common.db import sql
from games import models
from games.engine.events import Event, Json, stored_form, to_millis
from games.engine.facts import FACTS
from games.store import packs
from games.store.table import DamagedGame, reading

_LAST_SEQ = 2**31 - 1
_PAGE = 2000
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

    @classmethod
    def of(cls, stored: Json) -> "EventRow":
        at, data = datetime.fromisoformat(stored["at"]), orjson.dumps(stored["data"]).decode()
        return cls(stored["seq"], stored["type"], at, data, stored["hash"])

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
    if text and text != "[]":
        return str(text)
    try:
        with reading(game_id):
            return as_json(packed(game_id)).decode()
    except DamagedGame:  # which is logged. Like lost rows, it must not stop a list of games
        return "[]"


def as_json(stored: Iterable[Json]) -> bytes:
    """One at a time, since the events of a long game take ten times the room of their text."""
    text = bytearray(b"[")
    for event in stored:
        text += orjson.dumps(event) + b","
    text[-1:] = b"]" if len(text) > 1 else b"[]"
    return bytes(text)


def each_stored(game_id: UUID, version: int) -> Iterator[Json]:
    """`stored_events` by pages, so that a long log takes little memory and blocks no move."""
    for after in range(0, version, _PAGE):
        upto = after + _PAGE if after + _PAGE < version else _LAST_SEQ
        page = rows_in([Span(game_id, after, upto)])[game_id]
        if not page and models.Pack.objects.filter(game=game_id).exists():
            yield from packed(game_id, after=after)
            return
        yield from (row.stored() for row in page)


def rows(game_id: UUID, *, after: int = 0, upto: int = _LAST_SEQ) -> list[EventRow]:
    if after >= upto:
        return []
    return rows_in([Span(game_id, after, upto)])[game_id] or [
        EventRow.of(event) for event in packed(game_id, after=after, upto=upto)
    ]


def packed(game_id: UUID, *, after: int = 0, upto: int | None = None) -> Iterator[Json]:
    """Nothing, if the game has no pack."""
    for pack in models.Pack.objects.filter(game=game_id):
        yield from packs.unpack(pack, after=after, upto=upto)


def types(game_id: UUID, *, upto: int = _LAST_SEQ) -> dict[int, str]:
    """Each event's type by its `seq`, as far as a damaged log can be read."""
    unpacked = models.Event.objects.filter(game=game_id, seq__lte=upto).order_by("seq")
    found = dict(unpacked.values_list("seq", "type"))
    with suppress(packs.DamagedPack):
        for event in () if found else packed(game_id, upto=upto):
            found[event["seq"]] = event["type"]
    return found


def openings(games: Q) -> Iterator[tuple[UUID, object]]:
    """The data of these games' first events. `games` names its fields from `game`."""
    yield from models.Event.objects.filter(games, seq=1).values_list("game", "data")
    for pack in models.Pack.objects.filter(games).iterator(chunk_size=100):
        with suppress(packs.DamagedPack):  # which is for that game's own audit to find
            yield pack.game_id, next(packs.unpack(pack, upto=1))["data"]


def has_hash(game_id: UUID, digest: str) -> bool:
    if models.Event.objects.filter(game=game_id, hash=digest).exists():
        return True
    with reading(game_id):
        return any(event["hash"] == digest for event in packed(game_id))


def rows_in(spans: Sequence[Span]) -> defaultdict[UUID, list[EventRow]]:
    """The events in any of the spans, by game and in order. A packed game has none here."""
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
    for seq, data in moves.values_list("seq", "data"):
        return seq, data
    with reading(game_id):
        found = (event for event in packed(game_id) if turn_of(event["data"]) == turn)
        return next(((event["seq"], event["data"]) for event in found), None)
