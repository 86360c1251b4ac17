"""The one write path, for people, bots and timeouts: lock, load, decide, append, commit, notify."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.utils import timezone

from clubs import redis_link
from clubs.db import writing
from clubs.problems import Problem, not_found
from games import log, metrics, notify
from games.engine.clock import Due, next_due
from games.engine.commands import Refusal
from games.engine.events import to_datetime
from games.log import Table
from games.models import Invite, InviteStatus
from games.services.thinking import thinking_time

#: How long the sweeper leaves a due game to the task that was queued for it.
LEASE_MILLIS = 2000


@contextmanager
def locked(game_id: UUID) -> Iterator[Table]:
    """Hold a game's lock. What is performed on the table is appended on the way out."""
    with writing():
        table = log.load(game_id, lock=True)
        if table is None:
            raise not_found("game")
        was_due = next_due(table.state)
        try:
            yield table
        except Refusal as refusal:
            raise Problem(refusal.code, refusal.detail) from None
        save(table, was_due=was_due)


def save(table: Table, *, was_due: Due | None = None) -> None:
    """Append the table's new events, if any, and arrange what follows from them."""
    if not table.unsaved:
        return
    game = table.game
    movers = [event.data["by"] for event in table.unsaved if "by" in event.data]
    if table.state.over and game.status == "waiting":
        close_open_invite(game.pk, InviteStatus.CANCELLED)
    log.append(table, **_schedule(table, was_due))
    notify.changed(game.pk, game.turn_player)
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


def _schedule(table: Table, was_due: Due | None) -> dict[str, Any]:
    """Queue a bot's move, and say when the sweeper should look.

    Clocks are left to the sweeper: most never run out, so a task for each would be wasted.
    """
    state, due = table.state, next_due(table.state)
    if due is None:
        return {"sweep_at": None}
    if due == was_due:
        return {}
    if due.what not in ("bot", "away"):
        return {"sweep_at": to_datetime(due.at)}
    start = due.at - thinking_time(state.settings)
    notify.after_commit(
        lambda: notify.queue_step(
            table.game.pk, state.turn_number, delay=(start - log.now()) / 1000
        )
    )
    lease = 0 if redis_link.is_away() else LEASE_MILLIS
    return {"sweep_at": to_datetime(due.at + lease)}
