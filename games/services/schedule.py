"""Do what is due in a game: a bot's move, a timeout, or giving the game up.

Any call may come late, early or twice. The latest state decides whether it does anything.
"""

import time
from functools import partial
from uuid import UUID

from games.engine.clock import Due, next_due
from games.engine.commands import Abandon, Move
from games.engine.state import State
from games.services.changes import change
from games.services.thinking import think, thinking_time
from games.store.loading import load
from games.store.table import Table, now

#: A task that comes up to this much early waits; one earlier still leaves it to a later task.
EARLY_MILLIS = 100


def step(game_id: UUID, turn: int) -> None:
    table = load(game_id)
    if table is None or table.state.turn_number != turn:
        return
    state, started = table.state, now()
    due = next_due(state)
    if due is None or due.at > max(started + EARLY_MILLIS, state.at):
        return
    # Thinking happens outside the lock, so it never holds up a person at the table.
    moves = _plan(game_id, state) if _is_move(due) else []
    ready = started + len(moves) * thinking_time(state.settings)
    if due.at > state.at:
        ready = max(ready, due.at)
    if (wait := ready - now()) > 0:
        time.sleep(wait / 1000)
    change(table, partial(_carry_out, moves))


def _plan(game_id: UUID, state: State) -> list[Move]:
    """The move that is due; at `instant` pace, also those after it that wait for nobody."""
    moves, hand_number = [], state.hand_number
    while True:
        move, state = think(game_id, state)
        moves.append(move)
        due = next_due(state)
        # A run stops at the deal, which somebody may yet cut.
        if state.settings.pace != "instant" or state.hand_number != hand_number:
            return moves
        if due is None or not due.at_bots_pace:
            return moves


def _carry_out(moves: list[Move], table: Table) -> None:
    due = _overdue(table.state)
    if due and (due.what == "idle" or due.what == "no_partner"):
        table.perform(Abandon(due.what))
    for move in moves:
        # Meanwhile the person may have moved, come back or left, or changed the pace.
        due = _overdue(table.state)
        if due is None or (move.turn, move.by) != (table.state.turn_number, due.what):
            break
        table.perform(move)


def _overdue(state: State) -> Due | None:
    due = next_due(state)
    # The log's time can be a little ahead of the clock's: see `perform`.
    return due if due and due.at <= max(now(), state.at) else None


def _is_move(due: Due) -> bool:
    return due.what not in ("idle", "no_partner")
