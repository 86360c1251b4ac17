"""The one write path, for people, bots and timeouts: load, decide, append, commit, notify."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from uuid import UUID

from common import redis_link
from common.db import write_transaction
from common.problems import Problem, not_found
from games import metrics, notify
from games.engine.clock import Due, next_due
from games.engine.commands import Refusal
from games.engine.events import to_datetime
from games.engine.facts import MoveMade
from games.services.features import FEATURES
from games.services.thinking import thinking_time
from games.store.append import append
from games.store.loading import load, lock
from games.store.table import Table, now

#: How long the sweeper leaves a due game to the task that was queued for it.
LEASE_MILLIS = 2000


def change(table: Table, act: Callable[[Table], None]) -> Table:
    """Append what `act` performs on the table. It may be called twice, so it must write nothing.

    A move seldom has a rival, so it is decided without the lock and appended only if the log has
    not moved. If it has, the move is decided again under the lock, where nobody can overtake it.
    """
    # A waiting table's invite changes without an event, so the log's version does not guard it.
    if table.state.status != "waiting":
        with _refusals():
            act(table)
        if not table.unsaved or save([table]):
            return table
    with locked(table.game.pk) as table:
        act(table)
    return table


@contextmanager
def locked(game_id: UUID) -> Iterator[Table]:
    """Hold a game's lock. What is performed on the table is appended on the way out."""
    with write_transaction():
        lock([game_id])
        table = load(game_id)
        if table is None:
            raise not_found("game")
        with _refusals():
            yield table
        if table.unsaved:
            save([table])


def save(tables: Sequence[Table]) -> list[Table]:
    """Append the tables' new events and announce them. Gives those that were not overtaken."""
    facts = {table.game.pk: [event.data for event in table.unsaved] for table in tables}
    written = append(tables, also=_lease, at_milestone=_tell_features)
    if written:
        notify.changed(*(each for t in written for each in (t.game.pk, t.game.turn_player)))
    for table in written:
        _queue_next_move(table)
        for fact in facts[table.game.pk]:
            if isinstance(fact, MoveMade):
                notify.after_commit(metrics.MOVES.labels(fact.by).inc)
    return written


def _tell_features(table: Table) -> None:
    for feature in FEATURES:
        feature.at_milestone(table)


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Problem(refusal.code, refusal.detail) from None


def _queue_next_move(table: Table) -> None:
    game_id, state, due = table.game.pk, table.state, next_due(table.state)
    if due and due.at_bots_pace:
        start = due.at - thinking_time(state.settings)
        notify.after_commit(
            lambda: notify.queue_step(game_id, state.turn_number, delay=(start - now()) / 1000)
        )


def _lease(table: Table) -> dict[str, datetime | None]:
    return {"sweep_at": _sweep_at(next_due(table.state))}


def _sweep_at(due: Due | None) -> datetime | None:
    """Clocks are left to the sweeper: most never run out, so a task for each would be wasted."""
    if due is None:
        return None
    queued = due.at_bots_pace and not redis_link.is_away()
    return to_datetime(due.at + (LEASE_MILLIS if queued else 0))
