"""A web process's reports that it is taking moves: see `games.scheduling.uptime`."""

import asyncio
import logging

from django.db import InterfaceError, OperationalError

from common import pools
from common.db import outages, refresh_connection
from games.scheduling import uptime
from spades_api.http.dispatch import threads_of
from spades_api.processes import watch

logger = logging.getLogger(__name__)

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
        await asyncio.sleep(await asyncio.wrap_future(threads_of(pools.PLAY).submit(_report)))


def _report() -> float:
    try:
        refresh_connection()
        return uptime.report()
    except (OperationalError, InterfaceError) as error:
        outages.report(error)
    except Exception:
        logger.exception("The uptime could not be recorded")
    return uptime.REPORT_EVERY.total_seconds()
