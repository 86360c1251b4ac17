"""Compare the rows that were made from a game's log with what the log makes them."""

from typing import Any

from games.engine.snapshot import from_snapshot, scoresheet_text
from games.engine.state import State
from games.models import Game, Result, Voiding
from games.store import projection, results
from games.store.table import UNREADABLE


def projection_fault(game: Game, state: State, log_hash: str) -> str:
    """The first thing that differs, or nothing. It never quotes a card or a seed."""
    return (
        _row_fault(game, state, log_hash) or _rows_fault(game, state) or _cache_fault(game, state)
    )


def _row_fault(game: Game, state: State, log_hash: str) -> str:
    if isinstance(game.version, int) and game.version > state.version:
        reached = f"the game's row has reached version {game.version}"
        return f"seq {state.version + 1}: The log stops here, but {reached}."
    if game.set_aside:
        return "The game is set aside, though its log is sound. `rebuild` brings it back."
    if game.void != Voiding.objects.filter(game=game).exists():
        return f"The game's row gives void as {game.void}, but staff's rulings say otherwise."
    columns = projection.fixed_columns(state) | projection.moving_columns(state)
    for name, due in (columns | {"log_hash": log_hash}).items():
        if (found := getattr(game, name)) != due:
            return (
                f"The game's row gives {name} as {_quoted(found)}, "
                f"but the log up to seq {state.version} makes it {_quoted(due)}."
            )
    if game.sweep_at is None and not state.over:
        return "The game's row has no sweep_at, so its clock would never run out."
    return ""


def _rows_fault(game: Game, state: State) -> str:
    sitters, found = projection.sitters(state), list(game.sitters.values())
    if len(found) != len(sitters) or not all(map(_holds, found, sitters)):
        return "The stored sitters differ from the log."
    result = Result.objects.filter(game=game).values().first()
    if not (result and _holds(result, projection.result(state)) if state.over else not result):
        return "The stored result differs from the log."
    if not results.figures_match(list(game.figures.all()), game, state):
        return "The stored figures of its players differ from the log."
    return ""


def _cache_fault(game: Game, state: State) -> str:
    """The snapshot and scoresheet may be dropped, stale or in an old format, but never wrong.

    One that fails its checksum does no harm, but is still reported: somebody or something wrote it.
    """
    try:
        cached = from_snapshot(game.snapshot or "{}", game.scoresheet or "[]")
    except UNREADABLE:
        return "The stored snapshot or scoresheet cannot be read."
    if cached is None or not game.scoresheet or cached.version < state.version:
        return ""
    if game.scoresheet != scoresheet_text(state):
        return f"The stored scoresheet differs from the log up to seq {state.version}."
    if cached != state:
        return f"The stored snapshot differs from the log up to seq {state.version}."
    return ""


def _holds(row: Any, columns: dict[str, Any]) -> bool:
    return all(row[name] == value for name, value in columns.items())


def _quoted(value: object) -> str:
    return repr(value) if isinstance(value, str) else str(value)
