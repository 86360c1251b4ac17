"""Moves that a bot has chosen and that wait in the game's row for their time.

A bot that searches answers sooner when it has only one card to play. So it thinks ahead, and its
move is committed at a time that does not depend on how long it thought.
"""

from datetime import datetime
from typing import Any, NamedTuple, get_args

import msgspec

from games.engine.clock import next_due
from games.engine.commands import Move
from games.engine.events import to_datetime
from games.engine.state import State
from games.play.thinking import thinking_time

#: How long before a move is due such a bot starts on it.
LEAD_MILLIS = 250

_KINDS = {kind.__name__: kind for kind in get_args(Move)}


class Plan(NamedTuple):
    not_before: int
    moves: list[Move]

    def stored(self) -> str:
        moves = [(type(move).__name__, move) for move in self.moves]
        return msgspec.json.encode([self.not_before, moves]).decode()

    @classmethod
    def read(cls, stored: str) -> "Plan":
        not_before, moves = msgspec.json.decode(stored, type=tuple[int, list[tuple[str, Any]]])
        return cls(not_before, [msgspec.convert(move, _KINDS[kind]) for kind, move in moves])


def thinks_ahead(state: State) -> bool:
    """Whether what is due next is a move that needs a plan."""
    due = next_due(state)
    return due is not None and due.is_move and thinking_time(state.settings) > 0


def sweep_at(state: State, plan: Plan | None = None) -> datetime | None:
    """When a worker should next look at the game. It is before `due_at` only to make a plan."""
    due = next_due(state)
    if due is None:
        return None
    if plan:
        return to_datetime(max(due.at, plan.not_before))
    return to_datetime(due.at - LEAD_MILLIS * thinks_ahead(state))
