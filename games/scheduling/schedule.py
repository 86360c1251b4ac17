"""Do what is due in some games, with one read and one commit: bots' moves, timeouts, endings.

Any call may come late, early or twice. The latest state decides whether it does anything.
"""

import logging
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import cache
from uuid import UUID

from common.db import outages, write_transaction
from games.engine.clock import Due, next_due
from games.engine.commands import Abandon, Move, RestartClock
from games.engine.events import to_datetime
from games.engine.state import State
from games.models import Game, Uptime
from games.play.changes import save
from games.play.plans import LEAD_MILLIS, Plan, thinks_ahead
from games.play.thinking import NotReady, think, thinking_time
from games.scheduling import uptime
from games.store.loading import game_rows
from games.store.table import DamagedGame, Table, now

logger = logging.getLogger(__name__)

#: At `instant` pace, the most moves at one table before the other tables have their turn.
LONGEST_RUN = 8
#: How long a game that fails is left alone.
REST_MILLIS = 10_000
#: And one that waits for its bot to warm up.
WARM_UP_REST_MILLIS = 1000
#: A move that has waited this long for a worker is thought about less, so as to be on time.
LATE_MILLIS = 120


def play_due(game_ids: Collection[UUID], asked_at: int = 0) -> None:
    """`asked_at` is the sweeper's time, which counts if this process's is a moment behind it."""
    changed, plans, spell = [], {}, cache(uptime.current)
    for row in game_rows(game_ids):
        with _apart(row.game.pk):
            table = row.table()
            if plan := _advance(table, max(now(), asked_at), spell):
                plans[table.game.pk] = plan
            if plan or table.unsaved:
                changed.append(table)
    if len(changed) <= 1:
        for table in changed:
            with _apart(table.game.pk):
                save(changed, plans)
        return
    try:
        save(changed, plans)
    except outages.AWAY:
        raise
    except Exception:
        for table in changed:  # so that only the game at fault waits
            play_due([table.game.pk], asked_at)


def _advance(table: Table, at: int, spell: Callable[[], Uptime | None]) -> Plan | None:
    """Perform what is due at the table, or give a plan to keep until it is."""
    state, due = table.state, next_due(table.state)
    if due is None:
        return None
    plan = Plan.read(table.game.plan) if table.game.plan else None
    if plan is None and thinks_ahead(state):
        if at < due.at - LEAD_MILLIS:
            return None
        moves = _choose(table.game.pk, state, since=max(state.at, due.at - LEAD_MILLIS))
        return Plan(at + len(moves) * thinking_time(state.settings), moves)

    # The log's time can be a little ahead of the clock's: see `perform`.
    if max(at, state.at) < due.at or (plan and at < plan.not_before):
        return None
    if due.what == "idle" or due.what == "no_partner" or due.what == "no_show":
        if _may_abandon(table, at, spell()):
            table.perform(Abandon(due.what), at)
    elif due.what != "timeout" or _may_time_out(table, due, at, spell()):
        for move in plan.moves if plan else _choose(table.game.pk, state, since=due.at):
            table.perform(move, at)
    return None


def _may_abandon(table: Table, at: int, spell: Uptime | None) -> bool:
    """Nobody could come while the service was down, so that time is added to the wait."""
    # An outage is on record only once it is over.
    if spell is None or spell.seen_at < to_datetime(at) - uptime.GAP:
        return False
    [end] = uptime.ends_of_waits([table.state])
    if at < end:
        with write_transaction():
            unchanged = Game.objects.filter(pk=table.game.pk, version=table.game.version)
            unchanged.exclude(sweep_at=None).update(sweep_at=to_datetime(end))
    return at >= end


def _may_time_out(table: Table, due: Due, at: int, spell: Uptime | None) -> bool:
    """If the service was down near the deadline, the clock starts afresh instead."""
    if spell is None or not uptime.vouches_for(spell, due.at):
        return False
    if not uptime.covers(spell, table, due.at):
        table.perform(RestartClock(), at)
    return not table.unsaved


def _choose(game_id: UUID, state: State, since: int) -> list[Move]:
    """The move that is due; at `instant` pace, also those after it that wait for nobody."""
    moves, hand_number, is_late = [], state.hand_number, now() - since > LATE_MILLIS
    while True:
        move, state = think(game_id, state, is_late=is_late)
        moves.append(move)
        due = next_due(state)
        # A run stops at the deal, which somebody may yet cut.
        if state.settings.pace != "instant" or state.hand_number != hand_number:
            return moves
        if due is None or not due.at_bots_pace or len(moves) == LONGEST_RUN:
            return moves


@contextmanager
def _apart(game_id: UUID) -> Iterator[None]:
    """One game that raises must not hold up the rest."""
    try:
        yield
    except outages.AWAY:
        raise  # not this game's doing, and the rest would fare no better
    except NotReady:
        _rest(game_id, WARM_UP_REST_MILLIS)
    except Exception as error:
        if not isinstance(error, DamagedGame):  # which has been logged
            logger.exception("A game could not be played", extra={"game": str(game_id)})
        _rest(game_id, REST_MILLIS)


def _rest(game_id: UUID, millis: int) -> None:
    with write_transaction():
        waiting = Game.objects.filter(pk=game_id).exclude(sweep_at=None)
        waiting.update(sweep_at=to_datetime(now() + millis), plan="")
