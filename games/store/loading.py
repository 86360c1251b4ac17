"""Load games: from their snapshots, or else from their logs."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any, NamedTuple
from uuid import UUID

import orjson
from django.db import DatabaseError, connection

from common.db import batch, sql, write_transaction
from games.audit.form import AuditFailure, read_chain
from games.engine.evolve import replay
from games.engine.state import State
from games.models import Game
from games.store import log, projection
from games.store.table import DamagedGame, Table, reading

# In the model's order, which `from_db` relies on. Any other column is fetched if it is asked for.
_LOADED = (
    *("id", "club_id", "labels", "set_aside", "void", "status", "version", "log_hash"),
    *("plan", "snapshot", "scoresheet", "checksum"),
)
# Neither a name nor compact JSON holds a line break.
_SELECT = f"""SELECT {", ".join(_LOADED)},
    (SELECT {{as_object}}(player_id,
            (SELECT display_name || '\n' || metadata FROM clubs_player WHERE id = player_id))
        FROM games_sitter WHERE game_id = games_game.id) AS people
    FROM games_game WHERE id"""
_AS_OBJECT = {"postgresql": "jsonb_object_agg", "sqlite": "json_group_object"}


class GameRow(NamedTuple):
    """A game as the database gave it. Decoding waits, so that damage stops only this game."""

    game: Game
    names: dict[str, str]
    metadata: dict[str, str]

    def table(self) -> Table:
        return Table(self.game, _state_of(self.game), self.names, self.metadata)


def load(game_id: UUID) -> Table | None:
    row = game_row(game_id)
    return row.table() if row else None


def game_row(game_id: UUID) -> GameRow | None:
    return batch.read_ahead(game_id) or next(iter(game_rows([game_id])), None)


def state_at_rest(game_id: UUID) -> State:
    """Like `load`, but it keeps no snapshot, so it serves a reader that must write nothing."""
    [(game, *_)] = game_rows([game_id])
    with reading(game_id):
        return projection.cached_state(game) or _replayed(game)


def lock(game_ids: Collection[UUID]) -> None:
    """Hold these games until the transaction ends. On SQLite the transaction already does.

    Load afterwards: a statement that waited for a lock would still see the old sitters.
    """
    if connection.features.has_select_for_update:
        games = Game.objects.filter(pk__in=game_ids).order_by("pk")
        list(games.select_for_update(no_key=True).values_list("pk"))


def game_rows(game_ids: Collection[UUID]) -> list[GameRow]:
    if not game_ids:
        return []
    statement = sql.among(_SELECT.format(as_object=_AS_OBJECT[connection.vendor]), "uuid")
    return [_row(*values) for values in sql.read(statement, [sql.listed(game_ids)])]


def _row(game_id: Any, club_id: Any, labels: str, *values: Any) -> GameRow:
    *columns, people = values
    ids = [sql.read_uuid(game_id), club_id and sql.read_uuid(club_id)]
    row = GameRow(Game.from_db("default", _LOADED, [*ids, orjson.loads(labels), *columns]), {}, {})
    for player, about in orjson.loads(people or "{}").items():
        if isinstance(game_id, str):  # SQLite gives ids as text, without their hyphens
            player = str(UUID(player))
        row.names[player], _, row.metadata[player] = about.rpartition("\n")
    return row


def _state_of(game: Game) -> State:
    if game.set_aside:
        raise DamagedGame("This game's log is damaged, and staff have set the game aside.")
    with reading(game.pk):
        state = projection.cached_state(game)
        if state is None:
            state = _replayed(game)
            _keep_snapshot(game, state)
    return state


def _replayed(game: Game) -> State:
    try:
        links = list(read_chain(str(game.pk), log.stored_events(game.pk, upto=game.version)))
    except AuditFailure as failure:
        raise ValueError(failure) from None
    if links[-1].hash != game.log_hash:
        raise ValueError("The log does not end where the game's row says.")
    return replay(link.event for link in links)


def _keep_snapshot(game: Game, state: State) -> None:
    """So that a game is replayed once after an upgrade, and not on every read."""
    columns = projection.cache_columns(game.pk, state)
    vars(game).update(columns)
    with suppress(DatabaseError), write_transaction():  # a reader can do without it
        Game.objects.filter(pk=game.pk, version=game.version).update(**columns)
