"""The one append, for one game or many. This is the only code that writes events."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from uuid import UUID

import orjson
from django.db import connection
from django.db.models import Field

from common.db import batch, sql, write_transaction
from games import models
from games.engine import facts
from games.engine.events import Json, chained
from games.engine.state import State
from games.models import Game
from games.store import projection, results
from games.store.log import turn_of
from games.store.projection import Columns
from games.store.table import Table

#: These events, and any change of status, also change rows other than the game's own.
_MILESTONES = (
    *(facts.SeatTaken, facts.SeatReserved, facts.SeatFreed),
    *(facts.SeatAway, facts.SeatLeft, facts.SeatForfeited),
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


@dataclass(eq=False)
class Write:
    table: Table
    #: The version that it follows.
    was: int
    #: With null for a scoresheet that has not changed.
    columns: Columns
    events: list[Json]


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
    plain = [each for each in writes if not _is_milestone(each.table)]
    written = write([each for each in plain if each.events])
    written += write([each for each in plain if not each.events])
    for each in writes:
        if _is_milestone(each.table):
            with write_transaction():
                written += _write_milestone(each, at_milestone)
    for each in written:
        scoresheet = each.columns.get("scoresheet") or each.table.game.scoresheet
        vars(each.table.game).update(each.columns, scoresheet=scoresheet)
        each.table.unsaved = []
    return [each.table for each in written]


def write(writes: list[Write]) -> list[Write]:
    """Those that were not overtaken. A batch holds them, and writes them once its requests end."""
    if part := batch.current.get():
        part.held += writes
        return writes
    if not writes:
        return []
    if connection.vendor == "postgresql":
        return _write_at_once(writes)
    with write_transaction(savepoint=False):
        return [each for each in writes if _write_one(each)]


def write_sitters(game_id: UUID, state: State, *, is_new: bool = False) -> None:
    if not is_new:
        models.Sitter.objects.filter(game=game_id).delete()
    rows = projection.sitters(state)
    models.Sitter.objects.bulk_create(models.Sitter(game_id=game_id, **row) for row in rows)


def _prepare(table: Table, also: Columns) -> Write:
    if not table.unsaved:
        return Write(table, table.game.version, also, [])
    game, state = table.game, table.state
    events = list(chained(game.log_hash or str(game.pk), table.unsaved))
    for stored in events:
        stored["turn"] = turn_of(stored["data"])
    scored = any(isinstance(event.data, facts.HandScored) for event in table.unsaved)
    columns = projection.moving_columns(state) | also
    columns |= projection.cache_columns(game.pk, state, "" if scored else game.scoresheet)
    columns["log_hash"] = events[-1]["hash"]
    if columns["scoresheet"] is game.scoresheet:
        columns["scoresheet"] = None
    return Write(table, game.version, columns, events)


def _is_milestone(table: Table) -> bool:
    changed = table.state.status != table.game.status
    return changed or any(isinstance(event.data, _MILESTONES) for event in table.unsaved)


def _write_milestone(one: Write, at_milestone: Callable[[Table], None]) -> list[Write]:
    game, state = one.table.game, one.table.state
    if is_new := game._state.adding:
        vars(game).update(projection.fixed_columns(state))
        game.save(force_insert=True)
    if written := write([one]):
        write_sitters(game.pk, state, is_new=is_new)
        results.record(game, state)
        at_milestone(one.table)
    return written


def _write_at_once(writes: list[Write]) -> list[Write]:
    rows = [
        {"id": each.table.game.pk, "was": each.was, "events": each.events} | each.columns
        for each in writes
    ]
    statement = _all_at_once(tuple(writes[0].columns))
    moved = {pk for (pk,) in sql.read(statement, [orjson.dumps(rows).decode()])}
    return [each for each in writes if each.table.game.pk in moved]


@cache
def _all_at_once(names: tuple[str, ...]) -> str:
    values = {name: f"new.{name}" for name in names}
    if "scoresheet" in values:
        values["scoresheet"] = "coalesce(new.scoresheet, game.scoresheet)"
    return _ALL_AT_ONCE.format(
        columns=", ".join(f"{name} {_field(name).db_type(connection)}" for name in names),
        assignments=", ".join(f"{name} = {value}" for name, value in values.items()),
    )


def _write_one(one: Write) -> bool:
    game_id, columns = one.table.game.pk, dict(one.columns)
    if columns.get("scoresheet", "") is None:
        del columns["scoresheet"]
    update = f"UPDATE games_game SET {sql.assignments(columns)} WHERE id = %s AND version = %s"
    if not sql.write(update, [*map(sql.for_sqlite, columns.values()), game_id, one.was]):
        return False
    rows = []
    for event in one.events:
        at, data = map(sql.for_sqlite, (datetime.fromisoformat(event["at"]), event["data"]))
        rows.append([game_id, event["seq"], event["type"], at, data, event["hash"], event["turn"]])
    if rows:
        sql.write_each(f"{_INSERT} VALUES (%s, %s, %s, %s, %s, %s, %s)", rows)
    return True


@cache
def _field(name: str) -> "Field[object, object]":
    return next(field for field in Game._meta.fields if field.name == name)
