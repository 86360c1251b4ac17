"""Waiting for the tables to play."""

import time
from collections.abc import Callable

from benchmarks.chaos.players import Room, Table
from benchmarks.chaos.promises import STALL_SECONDS

FINISH_SECONDS = 600


def go_round(tables: list[Table]) -> None:
    """Wait until every seat has moved, so that the next fault cannot hide a stall."""
    _watch(tables, lambda table: not table.in_doubt, STALL_SECONDS)
    goal = {table: table.turn + 4 for table in tables}
    _watch(tables, lambda table: table.turn >= goal[table], 5 * STALL_SECONDS)


def _watch(tables: list[Table], done: Callable[[Table], bool], seconds: float) -> None:
    """Wait until each table is done, or has stood still for long enough to break the promise."""
    began = time.time()

    def settled(table: Table) -> bool:
        still = time.time() - max(table.changed_at, began)
        return done(table) or not table.playing or still > STALL_SECONDS + 2

    while not all(map(settled, tables)) and time.time() < began + seconds:
        time.sleep(0.1)


def play_to_the_end(room: Room, tables: list[Table]) -> None:
    print("playing every game to its end ...", flush=True)
    room.hurry.set()
    _watch(tables, lambda table: not table.playing, FINISH_SECONDS)
    room.closed.set()
