"""The one write path, for people, bots and timeouts: load, decide, append, commit, notify."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from uuid import UUID

from django.utils import timezone

from common import redis_link
from common.db import write_transaction
from common.problems import Problem, not_found
from games import metrics, notify
from games.engine.clock import Due, next_due
from games.engine.commands import Refusal
from games.engine.events import to_datetime
from games.models import Invite, InviteStatus
from games.services.thinking import thinking_time
from games.store import log
from games.store.log import Table

#: How long the sweeper leaves a due game to the task that was queued for it.
LEASE_MILLIS = 2000


def change(game_id: UUID, act: Callable[[Table], None], loaded: Table | None = None) -> Table:
    """Append what `act` performs on the table. It may be called twice, so it must write nothing.

    A move seldom has a rival, so it is decided without the lock and appended only if the log has
    not moved. If it has, the move is decided again under the lock, where nobody can overtake it.
    """
    table = loaded or _load(game_id)
    # A waiting table's invite changes without an event, so the log's version does not guard it.
    if table.state.status != "waiting":
        with suppress(log.Overtaken):
            with _saving(table):
                act(table)
            return table
    with locked(game_id) as table:
        act(table)
    return table


@contextmanager
def locked(game_id: UUID) -> Iterator[Table]:
    """Hold a game's lock. What is performed on the table is appended on the way out."""
    with write_transaction():
        table = _load(game_id, lock=True)
        with _saving(table):
            yield table


def save(table: Table, *, was_due: Due | None = None) -> None:
    """Append the table's new events, if any, and arrange what follows from them."""
    if not table.unsaved:
        return
    game, state, due = table.game, table.state, next_due(table.state)
    movers = [event.data["by"] for event in table.unsaved if "by" in event.data]
    if state.over and game.status == "waiting":
        close_open_invite(game.pk, InviteStatus.CANCELLED)
    log.append(table, **({} if due == was_due else {"sweep_at": _sweep_at(due)}))

    notify.changed(game.pk, game.turn_player)
    if due and due != was_due and due.at_bots_pace:
        start = due.at - thinking_time(state.settings)
        notify.after_commit(
            lambda: notify.queue_step(game.pk, state.turn_number, delay=(start - log.now()) / 1000)
        )
    for by in movers:
        notify.after_commit(metrics.MOVES.labels(by).inc)


def close_open_invite(game_id: UUID, status: InviteStatus) -> None:
    """Under the game's lock. An invite whose time ran out first is marked as expired."""
    for invite in Invite.objects.filter(game=game_id, status=InviteStatus.PENDING):
        lapsed = invite.status_now == InviteStatus.EXPIRED
        close_invite(invite, InviteStatus.EXPIRED if lapsed else status)


def close_invite(invite: Invite, status: InviteStatus) -> None:
    invite.status, invite.closed_at = status, timezone.now()
    invite.save(update_fields=["status", "closed_at"])
    notify.changed(invite.game_id, invite.host_id, invite.player_id)


def _load(game_id: UUID, *, lock: bool = False) -> Table:
    table = log.load(game_id, lock=lock)
    if table is None:
        raise not_found("game")
    return table


@contextmanager
def _saving(table: Table) -> Iterator[None]:
    was_due = next_due(table.state)
    try:
        yield
    except Refusal as refusal:
        raise Problem(refusal.code, refusal.detail) from None
    save(table, was_due=was_due)


def _sweep_at(due: Due | None) -> datetime | None:
    """Clocks are left to the sweeper: most never run out, so a task for each would be wasted."""
    if due is None:
        return None
    queued = due.at_bots_pace and not redis_link.is_away()
    return to_datetime(due.at + (LEASE_MILLIS if queued else 0))
