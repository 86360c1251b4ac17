"""A web process's reports that it is taking moves: see `games.scheduling.uptime`."""

import asyncio
import time
from contextlib import suppress
from functools import partial

from common import pools, roll_call, strain
from common.db import outages
from games.live.hub import hub
from games.scheduling import sweeper, uptime
from spades_api.http.dispatch import in_turn, threads_of
from spades_api.http.turns import NoRoom
from spades_api.processes import watch

#: Moves or streams that are later than this count as an outage.
LATE_SECONDS = 2

_tasks: list[asyncio.Task[None]] = []


def start() -> None:
    """On the server's event loop. Only the first call does anything."""
    if not _tasks:
        watch.start()
        _tasks.append(asyncio.create_task(_report_for_ever()))


def stop() -> None:
    for task in _tasks:
        task.cancel()


async def _report_for_ever() -> None:
    # Through the loop and the threads that a move goes through, so it stalls when they do.
    due = time.monotonic()
    while True:
        await asyncio.wrap_future(threads_of(pools.MOVES).submit(lambda: None))
        roll_call.beat("web")
        strain.note_wait(max(time.monotonic() - due, hub.waiting_for()), 0)
        wait = None
        with suppress(NoRoom):
            wait = await in_turn(pools.AT_TABLES, "reports", partial(outages.guarded, _report))
        wait = wait or uptime.REPORT_EVERY.seconds
        due = time.monotonic() + wait
        await asyncio.sleep(wait)


def _report() -> float:
    # Going silent would not do, since another web process's reports would cover for this one.
    if strain.take_longest_wait() > LATE_SECONDS:
        uptime.interrupt()
    if sweeper.workers_are_behind(strain.CROWD):
        strain.note_overload()
    return uptime.report()
