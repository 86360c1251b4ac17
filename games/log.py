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

from games import models, projection, sql
from games.engine.commands import Command
from games.engine.deal import RandomChance
from games.engine.decide import perform
from games.engine.events import Event, chain_hash, to_datetime, to_millis
from games.engine.evolve import replay
from games.engine.state import State
from games.models import Game

_CHANCE = RandomChance(SystemRandom())
_LAST_SEQ = 2**31 - 1
#: Rows or ranges in one statement, well inside what either database allows.
_AT_ONCE = 200

# In the model's order, which `from_db` relies on. Any other column is fetched if it is asked for.
_IDS = ("id", "club_id", "host_id", "partner_id")
_LOADED = (*_IDS, "status", "version", "log_hash", "snapshot", "scoresheet", "checksum")
# Subqueries, not joins: after waiting for the lock PostgreSQL runs them again for the new row.
_SELECT_GAMES = f"""SELECT {", ".join(_LOADED)},
    (SELECT display_name FROM clubs_player WHERE id = host_id),
    (SELECT display_name FROM clubs_player WHERE id = partner_id)
    FROM games_game WHERE id IN """
_SELECT_EVENTS = "SELECT game_id, seq, type, at, data, hash FROM games_event WHERE "
_INSERT_EVENTS = "INSERT INTO games_event (game_id, seq, type, at, data, hash, turn) VALUES "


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
    return [_row(*values) for values in sql.run(statement, game_ids)] if game_ids else []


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
    for batch in _batches(spans):
        wanted = sql.repeated("(game_id = %s AND seq > %s AND seq <= %s)", len(batch), " OR ")
        found = sql.run(f"{_SELECT_EVENTS}{wanted} ORDER BY game_id, seq", chain(*batch))
        for game_id, seq, kind, at, data, stored_hash in found:
            event = Event(seq, kind, to_millis(sql.read_time(at)), orjson.loads(data))
            yield sql.read_uuid(game_id), event, stored_hash


def move_at(game_id: UUID, turn: int) -> dict[str, Any] | None:
    """The data of the bid or play that has this turn number."""
    moves = models.Event.objects.filter(game=game_id, turn=turn)
    return next(iter(moves.values_list("data", flat=True)), None)


def append(table: Table, **also: Any) -> None:
    """Write the unsaved events and their projection, in the transaction that locked the game."""
    game, state = table.game, table.state
    stored, log_hash = [], game.log_hash or str(game.pk)
    for event in table.unsaved:
        log_hash = chain_hash(log_hash, event.as_json())
        data, at = orjson.dumps(event.data).decode(), to_datetime(event.at)
        stored.append((game.pk, event.seq, event.type, at, data, log_hash, event.data.get("turn")))

    columns = projection.game_columns(state) | {"log_hash": log_hash} | also
    if not game.scoresheet or any(event.type == "hand_scored" for event in table.unsaved):
        columns["scoresheet"] = projection.scoresheet_column(state)
    scoresheet = columns.get("scoresheet", game.scoresheet)
    columns["checksum"] = projection.checksum(game.pk, columns["snapshot"], scoresheet)
    _write_row(game, columns)
    for batch in _batches(stored):
        sql.run(_INSERT_EVENTS + sql.repeated("(%s,%s,%s,%s,%s,%s,%s)", len(batch)), chain(*batch))
    projection.add_standings(state, game.club_id)
    table.unsaved = []


def _row(*values: Any) -> Row:
    ids, rest = map(sql.read_uuid, values[: len(_IDS)]), values[len(_IDS) : -2]
    return Row(Game.from_db("default", _LOADED, [*ids, *rest]), *values[-2:])


def _write_row(game: Game, columns: dict[str, Any]) -> None:
    vars(game).update(columns)
    if game._state.adding:
        game.save(force_insert=True)
    else:
        assignments = ", ".join(f"{name} = %s" for name in columns)
        sql.run(f"UPDATE games_game SET {assignments} WHERE id = %s", [*columns.values(), game.pk])


def _batches(items: Sequence[Any]) -> Iterator[Sequence[Any]]:
    return (items[start : start + _AT_ONCE] for start in range(0, len(items), _AT_ONCE))
