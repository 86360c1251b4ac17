"""The one write path, for people, bots and timeouts: load, decide, append, commit, notify."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from uuid import UUID

from common.db import after_commit, write_transaction
from common.problems import Problem, not_found
from games import metrics, notify
from games.engine.clock import turn_deadline
from games.engine.commands import Refusal, RestartClock
from games.engine.events import Event
from games.engine.facts import MoveMade
from games.hooks import InGame
from games.play.plans import Plan, sweep_at
from games.store.append import append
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


def save(tables: Sequence[Table], plans: Mapping[UUID, Plan] | None = None) -> list[Table]:
    """Append the tables' new events and announce them. Gives those that were not overtaken."""
    new, started = {table.game.pk: table.unsaved for table in tables}, now()
    written = append(tables, also=partial(_schedule, plans or {}), at_milestone=_at_milestone)
    if changed := [(table, new[table.game.pk]) for table in written if new[table.game.pk]]:
        after_commit(partial(_restart_clocks_if_slow, changed, started))
        after_commit(partial(_count_moves, [event for _, events in changed for event in events]))
        notify.changed(*(each for t, _ in changed for each in (t.game.pk, t.game.turn_player)))
    return written


def _schedule(plans: Mapping[UUID, Plan], table: Table) -> Columns:
    plan = plans.get(table.game.pk)
    return {
        "plan": plan.stored() if plan else "",
        "sweep_at": sweep_at(table.state, plan),
        "waiting_since": waiting_since(table.state),
    }


def _restart_clocks_if_slow(changed: Sequence[tuple[Table, list[Event]]], started: int) -> None:
    if now() - started > SLOW_COMMIT_MILLIS:
        late = [table for table, events in changed if _starts_a_clock(table, events)]
        for table in late:
            table.perform(RestartClock())
        append(late, also=partial(_schedule, {}), at_milestone=_at_milestone)
        notify.changed(*(table.game.pk for table in late))


def _starts_a_clock(table: Table, events: Sequence[Event]) -> bool:
    running = turn_deadline(table.state) is not None
    return running and table.state.turn_started_at >= events[0].at


def _count_moves(events: Sequence[Event]) -> None:
    for event in events:
        if isinstance(event.data, MoveMade):
            metrics.MOVES.labels(event.data.by).inc()


def _at_milestone(table: Table) -> None:
    for hook in InGame.all():
        hook.at_milestone(table)
    for hook in InGame.all():
        hook.after_milestone(table)


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Problem(refusal.code, refusal.detail, refusal.reason, **refusal.params) from None
