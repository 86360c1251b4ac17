"""A web process's reports that it is taking moves: see `games.scheduling.uptime`."""

import asyncio

from common import pools, roll_call
from common.db import outages
from games.scheduling import uptime
from spades_api.http.dispatch import threads_of
from spades_api.processes import watch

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
    while True:
        await asyncio.wrap_future(threads_of(pools.MOVES).submit(lambda: None))
        roll_call.beat("web")
        reported = threads_of(pools.LIGHT).submit(outages.guarded, uptime.report)
        await asyncio.sleep(await asyncio.wrap_future(reported) or uptime.REPORT_EVERY.seconds)
