"""The one loop of periodic work. A process gives each list of jobs a thread of its own."""

import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from common.db.outages import guarded
from common.jobs.leader import Leader

#: The least pause after a job has failed.
REST_SECONDS = 1.0


class Job(NamedTuple):
    """It must be safe to repeat, and to run in two processes at once."""

    #: It may give the seconds until its next turn.
    work: Callable[[], float | None]
    seconds: float = 0.5


#: What apps add. They take turns on one thread, so each does only a little at a time.
JOBS: list[Job] = []
#: Work that may take seconds, and that nobody waits for. It has a thread of its own.
CHORES: list[Job] = []


def run(
    jobs: Sequence[Job],
    stop: threading.Event,
    leader: Leader | None = None,
    on_turn: Callable[[], object] = lambda: None,
) -> None:
    """Until `stop` is set. With a `leader`, only the process that leads does the work."""

    def take_turn(job: Job) -> float:
        pause = job.work() if leader is None or leader.leads() else None
        on_turn()
        return pause or job.seconds

    due = dict.fromkeys(jobs, 0.0)
    while True:
        job = min(due, key=due.__getitem__)
        if stop.wait(max(0.0, due[job] - time.monotonic())):
            return
        pause = guarded(partial(take_turn, job)) or max(job.seconds, REST_SECONDS)
        due[job] = time.monotonic() + pause
