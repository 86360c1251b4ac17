"""Load a game from its log, and append to it. This is the only code that writes events."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from random import SystemRandom
from typing import Any
from uuid import UUID

import orjson
from django.db import connection
from django.utils import timezone

from games import models, projection
from games.engine.commands import Command
from games.engine.deal import RandomChance
from games.engine.decide import perform
from games.engine.events import Event, chain_hash, to_datetime, to_millis
from games.engine.evolve import replay
from games.engine.snapshot import from_snapshot
from games.engine.state import State
from games.models import Game

_CHANCE = RandomChance(SystemRandom())

# Subqueries, not joins: after waiting for the lock PostgreSQL runs them again for the new row.
_SELECT = """
    SELECT game.*,
        (SELECT display_name FROM clubs_player WHERE id = game.host_id) AS host_name,
        (SELECT display_name FROM clubs_player WHERE id = game.partner_id) AS partner_name
    FROM games_game game WHERE game.id IN ({ids})
"""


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


def now() -> int:
    return to_millis(timezone.now())


def load(game_id: UUID, *, lock: bool = False) -> Table | None:
    return load_many([game_id], lock=lock).get(game_id)


def load_many(game_ids: Collection[UUID], *, lock: bool = False) -> dict[UUID, Table]:
    if not game_ids:
        return {}
    sql = _SELECT.format(ids=", ".join(["%s"] * len(game_ids)))
    if lock and connection.features.has_select_for_update:
        sql += " FOR NO KEY UPDATE"
    games: Any = Game.objects.raw(sql, [game_id.hex for game_id in game_ids])
    return {game.pk: _table(game, game.host_name, game.partner_name) for game in games}


def table_of(game: Game) -> Table:
    """For a row that was fetched with its host and partner, as lists do."""
    return _table(game, game.host.display_name, game.partner.display_name if game.partner else "")


def state_of(game: Game) -> State:
    """The snapshot and the events after it, or without a usable snapshot the whole log."""
    state = _snapshot_of(game) or State()
    if state.version < game.version:
        state = replay(events(game.pk, after=state.version, upto=game.version), state)
        game.scoresheet = ""  # so that the next append writes it afresh
    return state


def events(game_id: UUID, *, after: int = 0, upto: int | None = None) -> list[Event]:
    return [event for event, _ in hashed_events(game_id, after=after, upto=upto)]


def hashed_events(
    game_id: UUID, *, after: int = 0, upto: int | None = None
) -> Iterator[tuple[Event, str]]:
    """Unredacted events with their stored hashes, oldest first."""
    rows = models.Event.objects.filter(game=game_id, seq__gt=after).order_by("seq")
    if upto is not None:
        rows = rows.filter(seq__lte=upto)
    for seq, kind, at, data, digest in rows.values_list("seq", "type", "at", "data", "hash"):
        yield Event(seq, kind, to_millis(at), data), digest


def move_at(game_id: UUID, turn: int) -> dict[str, Any] | None:
    """The data of the bid or play that has this turn number."""
    moves = models.Event.objects.filter(game=game_id, turn=turn)
    return next(iter(moves.values_list("data", flat=True)), None)


def append(table: Table, **also: Any) -> None:
    """Write the unsaved events and their projection, in the transaction that locked the game."""
    game, state = table.game, table.state
    rows, log_hash = [], game.log_hash or str(game.pk)
    for event in table.unsaved:
        log_hash = chain_hash(log_hash, event.as_json())
        rows.append(
            models.Event(
                game_id=game.pk,
                seq=event.seq,
                type=event.type,
                at=to_datetime(event.at),
                data=event.data,
                hash=log_hash,
                turn=event.data.get("turn"),
            )
        )
    columns = projection.game_columns(state) | {"log_hash": log_hash} | also
    if not game.scoresheet or any(event.type == "hand_scored" for event in table.unsaved):
        columns["scoresheet"] = projection.scoresheet_column(state)
    _write_row(game, columns)
    models.Event.objects.bulk_create(rows)
    projection.add_standings(state, game.club_id)
    table.unsaved = []


def _table(game: Game, host_name: str, partner_name: str) -> Table:
    names = {str(game.host_id): host_name, str(game.partner_id): partner_name}
    return Table(game, state_of(game), names)


def _write_row(game: Game, columns: dict[str, Any]) -> None:
    changed = {name: value for name, value in columns.items() if getattr(game, name) != value}
    for name, value in changed.items():
        setattr(game, name, value)
    if game._state.adding:
        game.save(force_insert=True)
    else:
        Game.objects.filter(pk=game.pk).update(**changed)


def _snapshot_of(game: Game) -> State | None:
    try:
        return from_snapshot(orjson.loads(game.snapshot), orjson.loads(game.scoresheet))
    except (ValueError, LookupError, TypeError, AttributeError):
        return None  # dropped or damaged, and only a cache
