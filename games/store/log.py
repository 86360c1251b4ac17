"""Load a game from its log, and append to it. This is the only code that writes events."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from random import SystemRandom
from typing import Any, NamedTuple
from uuid import UUID

import orjson
from django.db import connection
from django.utils import timezone

from common import sql
from common.db import write_transaction
from games import models
from games.engine.commands import Command
from games.engine.deal import RandomChance
from games.engine.decide import perform
from games.engine.events import Event, Json, chain_hash, to_millis
from games.engine.evolve import replay
from games.engine.state import State
from games.models import Game
from games.store import projection

_CHANCE = RandomChance(SystemRandom())
_LAST_SEQ = 2**31 - 1
#: Well inside what either database allows in one statement.
_SPANS_AT_ONCE = 200

# In the model's order, which `from_db` relies on. Any other column is fetched if it is asked for.
_IDS = ("id", "club_id", "host_id", "partner_id")
_LOADED = (*_IDS, "status", "version", "log_hash", "snapshot", "scoresheet", "checksum")
# Subqueries, not joins: after waiting for the lock PostgreSQL runs them again for the new row.
_SELECT_GAMES = f"""SELECT {", ".join(_LOADED)},
    (SELECT display_name FROM clubs_player WHERE id = host_id),
    (SELECT display_name FROM clubs_player WHERE id = partner_id)
    FROM games_game WHERE id IN """
_SELECT_EVENTS = "SELECT game_id, seq, type, at, data, hash FROM games_event WHERE "
_UPDATE_GAME = "UPDATE games_game SET {assignments} WHERE id = %s AND version = %s"
# One statement is its own transaction, which saves PostgreSQL three round trips a move.
_UPDATE_AND_INSERT = f"""WITH moved AS ({_UPDATE_GAME} RETURNING id)
    INSERT INTO games_event (game_id, seq, type, at, data, hash, turn)
    SELECT id, seq, type, at, data, hash, (data ->> 'turn')::int FROM moved,
    jsonb_to_recordset(%s) AS event(seq int, type text, at timestamptz, data jsonb, hash text)"""


class Overtaken(Exception):
    """Somebody else appended since this table was loaded. Nothing was written."""


@dataclass
class Table:
    """A game as loaded: its row, its state, its players' names, and events not yet appended."""

    game: Game
    state: State
    names: dict[str, str]
    unsaved: list[Event] = field(default_factory=list)

    def perform(self, command: Command) -> None:
        events, self.state = perform(self.state, command, at=now(), chance=_CHANCE)
        self.unsaved += events


class Row(NamedTuple):
    game: Game
    host_name: str
    partner_name: str

    def table(self) -> Table:
        game = self.game
        names = {str(game.host_id): self.host_name, str(game.partner_id): self.partner_name}
        return Table(game, state_of(game), names)


class Span(NamedTuple):
    """The events of a game with `after < seq <= upto`."""

    game_id: UUID
    after: int
    upto: int


def now() -> int:
    return to_millis(timezone.now())


def load(game_id: UUID, *, lock: bool = False) -> Table | None:
    found = rows([game_id], lock=lock)
    return found[0].table() if found else None


def rows(game_ids: Collection[UUID], *, lock: bool = False) -> list[Row]:
    statement = f"{_SELECT_GAMES}({sql.repeated('%s', len(game_ids))})"
    if lock and connection.features.has_select_for_update:
        statement += " FOR NO KEY UPDATE"
    return [_row(*values) for values in sql.read(statement, game_ids)] if game_ids else []


def table_of(game: Game) -> Table:
    """For a row that was fetched with its host and partner, as lists do."""
    partner_name = game.partner.display_name if game.partner else ""
    return Row(game, game.host.display_name, partner_name).table()


def state_of(game: Game) -> State:
    """The snapshot and the events after it, or without a sound snapshot the whole log."""
    state = projection.cached_state(game) or State()
    if state.version < game.version:
        state = replay(events(game.pk, after=state.version, upto=game.version), state)
        game.scoresheet = ""  # so that the next append writes it afresh
    return state


def events(game_id: UUID, *, after: int = 0, upto: int = _LAST_SEQ) -> list[Event]:
    """Unredacted events, oldest first."""
    return [event for event, _ in hashed_events(game_id, after=after, upto=upto)]


def hashed_events(
    game_id: UUID, *, after: int = 0, upto: int = _LAST_SEQ
) -> Iterator[tuple[Event, str]]:
    for _, event, stored_hash in events_in([Span(game_id, after, upto)]):
        yield event, stored_hash


def events_in(spans: Sequence[Span]) -> Iterator[tuple[UUID | None, Event, str]]:
    """Events of several games at once, each with its game's id and its stored hash."""
    for start in range(0, len(spans), _SPANS_AT_ONCE):
        batch = spans[start : start + _SPANS_AT_ONCE]
        wanted = sql.repeated("(game_id = %s AND seq > %s AND seq <= %s)", len(batch), " OR ")
        found = sql.read(f"{_SELECT_EVENTS}{wanted} ORDER BY game_id, seq", chain(*batch))
        for game_id, seq, kind, at, data, stored_hash in found:
            event = Event(seq, kind, to_millis(sql.read_time(at)), orjson.loads(data))
            yield sql.read_uuid(game_id), event, stored_hash


def move_at(game_id: UUID, turn: int) -> dict[str, Any] | None:
    """The data of the bid or play that has this turn number."""
    moves = models.Event.objects.filter(game=game_id, turn=turn)
    return next(iter(moves.values_list("data", flat=True)), None)


def append(table: Table, **also: Any) -> None:
    """Write the unsaved events and their projection, all or nothing, or raise Overtaken."""
    game, state = table.game, table.state
    stored, log_hash = [], game.log_hash or str(game.pk)
    for event in table.unsaved:
        as_json = event.as_json()
        log_hash = chain_hash(log_hash, as_json)
        stored.append(as_json | {"hash": log_hash})

    columns = projection.game_columns(state) | {"log_hash": log_hash} | also
    if not game.scoresheet or any(event.type == "hand_scored" for event in table.unsaved):
        columns["scoresheet"] = projection.scoresheet_column(state)
    scoresheet = columns.get("scoresheet", game.scoresheet)
    columns["checksum"] = projection.checksum(game.pk, columns["snapshot"], scoresheet)

    if connection.vendor == "postgresql" and not game._state.adding and not state.over:
        _write_at_once(game, columns, stored)
    else:
        with write_transaction():
            _write_in_steps(game, columns, stored)
            projection.add_standings(state, game.club_id)
    vars(game).update(columns)
    table.unsaved = []


def _write_at_once(game: Game, columns: dict[str, Any], stored: list[Json]) -> None:
    statement = _UPDATE_AND_INSERT.format(assignments=sql.assignments(columns))
    values = [*columns.values(), game.pk, game.version, orjson.dumps(stored).decode()]
    if not sql.write(statement, values):
        raise Overtaken


def _write_in_steps(game: Game, columns: dict[str, Any], stored: list[Json]) -> None:
    if game._state.adding:
        vars(game).update(columns)
        game.save(force_insert=True)
    elif not Game.objects.filter(pk=game.pk, version=game.version).update(**columns):
        raise Overtaken
    models.Event.objects.bulk_create(
        models.Event(game_id=game.pk, turn=event["data"].get("turn"), **event) for event in stored
    )


def _row(*values: Any) -> Row:
    ids, rest = map(sql.read_uuid, values[: len(_IDS)]), values[len(_IDS) : -2]
    return Row(Game.from_db("default", _LOADED, [*ids, *rest]), *values[-2:])
