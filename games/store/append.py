"""The one append, for one game or many. This is the only code that writes events."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple
from uuid import UUID

import orjson
from django.db import connection
from django.db.models import Field

from common.db import sql, write_transaction
from games import models
from games.engine import facts
from games.engine.events import Json, chained, to_datetime
from games.engine.state import State
from games.models import Game
from games.store import projection, results
from games.store.log import turn_of
from games.store.projection import Columns
from games.store.table import Table

#: These events, and any change of status, also change rows other than the game's own.
_MILESTONES = (
    facts.SeatTaken | facts.SeatReserved | facts.SeatFreed | facts.SeatLeft | facts.SeatForfeited
)

_INSERT = "INSERT INTO games_event (game_id, seq, type, at, data, hash, turn)"
# One statement is its own transaction, which saves PostgreSQL three round trips a move.
# It skips a locked game, so that one game never holds up the others.
_ALL_AT_ONCE = f"""WITH
    new AS (SELECT * FROM json_to_recordset(%s) AS new(id uuid, was int, events json, {{columns}})),
    free AS (SELECT id FROM games_game AS game JOIN new USING (id)
        WHERE game.id = ANY(ARRAY(SELECT id FROM new)) AND game.version = was
        FOR NO KEY UPDATE OF game SKIP LOCKED),
    moved AS (UPDATE games_game AS game SET {{assignments}} FROM new
        WHERE game.id = ANY(ARRAY(SELECT id FROM free)) AND game.id = new.id
        RETURNING game.id, events),
    logged AS ({_INSERT} SELECT id, event.* FROM moved, json_to_recordset(events)
        AS event(seq int, type text, at timestamptz, data jsonb, hash text, turn int))
    SELECT id FROM moved"""


class _Write(NamedTuple):
    table: Table
    columns: Columns
    events: list[Json]

    @property
    def changes(self) -> Columns:
        """The columns, with null for a scoresheet that has not changed."""
        same = self.columns.get("scoresheet") is self.table.game.scoresheet
        return self.columns | {"scoresheet": None} if same else self.columns


def append(
    tables: Sequence[Table],
    *,
    also: Callable[[Table], Columns],
    at_milestone: Callable[[Table], None],
) -> list[Table]:
    """Write each table's unsaved events and their projections, and give the tables written.

    One that was overtaken since it was loaded is left out, and nothing of it is written.
    `also` gives more columns for a game's row, and is all that is written with no events.
    `at_milestone` runs in the transaction of events that change who sits, or the game's status.
    """
    writes = [_prepare(table, also(table)) for table in tables]
    plain = [each for each in writes if not is_milestone(each.table)]
    written = _write([each for each in plain if each.events])
    written += _write([each for each in plain if not each.events])
    for write in writes:
        if is_milestone(write.table):
            with write_transaction():
                written += _write_milestone(write, at_milestone)
    for table, columns, _ in written:
        vars(table.game).update(columns)
        table.unsaved = []
    return [write.table for write in written]


def write_sitters(game_id: UUID, state: State) -> None:
    models.Sitter.objects.filter(game=game_id).delete()
    rows = projection.sitters(state)
    models.Sitter.objects.bulk_create(models.Sitter(game_id=game_id, **row) for row in rows)


def _prepare(table: Table, also: Columns) -> _Write:
    if not table.unsaved:
        return _Write(table, also, [])
    game, state = table.game, table.state
    events = list(chained(game.log_hash or str(game.pk), table.unsaved))
    for stored in events:
        stored["turn"] = turn_of(stored["data"])
    scored = any(isinstance(event.data, facts.HandScored) for event in table.unsaved)
    columns = projection.moving_columns(state) | also
    columns |= projection.cache_columns(game.pk, state, "" if scored else game.scoresheet)
    columns["log_hash"] = events[-1]["hash"]
    return _Write(table, columns, events)


def is_milestone(table: Table) -> bool:
    changed = table.state.status != table.game.status
    return changed or any(isinstance(event.data, _MILESTONES) for event in table.unsaved)


def _write_milestone(write: _Write, at_milestone: Callable[[Table], None]) -> list[_Write]:
    game, state = write.table.game, write.table.state
    if game._state.adding:
        vars(game).update(projection.fixed_columns(state))
        game.save(force_insert=True)
    if written := _write([write]):
        write_sitters(game.pk, state)
        results.record(game, state)
        at_milestone(write.table)
    return written


def _write(writes: list[_Write]) -> list[_Write]:
    if not writes:
        return []
    if connection.vendor == "postgresql":
        return _write_at_once(writes)
    with write_transaction(savepoint=False):
        return [write for write in writes if _write_one(write)]


def _write_at_once(writes: list[_Write]) -> list[_Write]:
    rows = [
        {"id": each.table.game.pk, "was": each.table.game.version, "events": each.events}
        | each.changes
        for each in writes
    ]
    statement = _all_at_once(tuple(writes[0].columns))
    moved = {pk for (pk,) in sql.read(statement, [orjson.dumps(rows).decode()])}
    return [write for write in writes if write.table.game.pk in moved]


@cache
def _all_at_once(names: tuple[str, ...]) -> str:
    values = {name: f"new.{name}" for name in names}
    if "scoresheet" in values:
        values["scoresheet"] = "coalesce(new.scoresheet, game.scoresheet)"
    return _ALL_AT_ONCE.format(
        columns=", ".join(f"{name} {_field(name).db_type(connection)}" for name in names),
        assignments=", ".join(f"{name} = {value}" for name, value in values.items()),
    )


def _write_one(write: _Write) -> bool:
    game, columns = write.table.game, write.changes
    if columns.get("scoresheet", "") is None:
        del columns["scoresheet"]
    update = f"UPDATE games_game SET {sql.assignments(columns)} WHERE id = %s AND version = %s"
    if not sql.write(update, [*map(sql.for_sqlite, columns.values()), game.pk, game.version]):
        return False
    rows = []
    for event, stored in zip(write.table.unsaved, write.events, strict=True):
        at, data = sql.for_sqlite(to_datetime(event.at)), sql.for_sqlite(stored["data"])
        rows.append([game.pk, event.seq, event.type, at, data, stored["hash"], stored["turn"]])
    if rows:
        sql.write_each(f"{_INSERT} VALUES (%s, %s, %s, %s, %s, %s, %s)", rows)
    return True


@cache
def _field(name: str) -> "Field[object, object]":
    return next(field for field in Game._meta.fields if field.name == name)
