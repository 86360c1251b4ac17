"""The one write path, for people, bots and timeouts: load, decide, append, commit, notify."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from uuid import UUID

from common import batches
from common.db import write_transaction, writes_together
from common.problems import Problem, not_found
from games import metrics, notify
from games.engine.clock import turn_deadline
from games.engine.commands import Refusal, RestartClock
from games.engine.events import Event
from games.engine.facts import MoveMade
from games.hooks import InGame
from games.play.plans import Plan, sweep_at
from games.store.append import append, is_milestone
from games.store.loading import load, lock
from games.store.projection import Columns, waiting_since
from games.store.table import Table, now

#: A commit that takes longer has used up some of the clock that it starts.
SLOW_COMMIT_MILLIS = 1000


def change(table: Table, act: Callable[[Table], None]) -> Table:
    """Append what `act` performs on the table. It may be called twice, so it must write nothing.

    A move seldom has a rival, so it is decided without the lock and appended only if the log has
    not moved. If it has, the move is decided again under the lock, where nobody can overtake it.
    """
    # A waiting table's invite changes without an event, so the log's version does not guard it.
    if table.state.status != "waiting":
        with _refusals():
            act(table)
        if not table.unsaved or _save_a_change(table):
            return table
    batches.go_last()
    with locked(table.game.pk) as table:
        act(table)
    return table


def _save_a_change(table: Table) -> bool:
    if is_milestone(table):  # it may wait for other rows
        batches.go_last()
        return bool(save([table]))
    return batches.shared(_save_each, table)


def _save_each(tables: Sequence[Table]) -> list[bool]:
    """Whether each was saved. Of two changes to one game, the second has been overtaken."""
    first = {table.game.pk: table for table in reversed(tables)}
    saved = {id(table) for table in save([*first.values()])}
    return [id(table) in saved for table in tables]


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


def save(tables: Sequence[Table], plans: Mapping[UUID, Plan] | None = None) -> list[Table]:
    """Append the tables' new events and announce them. Gives those that were not overtaken."""

    def schedule(table: Table) -> Columns:
        plan = plans.get(table.game.pk) if plans else None
        return {
            "plan": plan.stored() if plan else "",
            "sweep_at": sweep_at(table.state, plan),
            "waiting_since": waiting_since(table.state),
        }

    new = {table.game.pk: table.unsaved for table in tables}
    started = now()
    with writes_together():
        written = append(tables, also=schedule, at_milestone=_at_milestone)
        if now() - started > SLOW_COMMIT_MILLIS:
            late = [table for table in written if _starts_a_clock(table, new[table.game.pk])]
            for table in late:
                table.perform(RestartClock())
            append(late, also=schedule, at_milestone=_at_milestone)
    _announce([table for table in written if new[table.game.pk]], new)
    return written


def _starts_a_clock(table: Table, events: Sequence[Event]) -> bool:
    running = turn_deadline(table.state) is not None
    return running and bool(events) and table.state.turn_started_at >= events[0].at


def _announce(tables: Sequence[Table], new: Mapping[UUID, Sequence[Event]]) -> None:
    if not tables:
        return
    notify.changed(*(each for t in tables for each in (t.game.pk, t.game.turn_player)))
    facts = (event.data for table in tables for event in new[table.game.pk])
    for by, moves in Counter(fact.by for fact in facts if isinstance(fact, MoveMade)).items():
        notify.after_commit(partial(metrics.MOVES.labels(by).inc, moves))


def _at_milestone(table: Table) -> None:
    for hook in InGame.all():
        hook.at_milestone(table)


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Problem(refusal.code, refusal.detail) from None
