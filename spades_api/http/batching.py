"""The moves that arrive while one batch is being answered make the next: see `common.batches`.

Side by side on threads, they would spend a third of their CPU on passing the GIL between cores.
"""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Executor

from common import batches
from spades_api.http.wsgi_bridge import Answer

MOST_IN_A_BATCH = 16
#: A move that finds the server idle waits this long for company.
GATHER_SECONDS = 0.003
#: The next batch waits no longer than this for one that is stuck, and takes another thread.
PATIENCE_SECONDS = 0.05

Job = Callable[[], Answer]


class Batcher:
    def __init__(self, threads: Executor) -> None:
        self._threads = threads
        self._waiting: list[tuple[Job, asyncio.Future[Answer]]] = []
        self._pump: asyncio.Task[None] | None = None

    async def answer(self, job: Job) -> Answer:
        answered: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append((job, answered))
        if self._pump is None or self._pump.done():
            self._pump = asyncio.create_task(self._start_batches())
        return await answered

    async def _start_batches(self) -> None:
        await asyncio.sleep(GATHER_SECONDS)
        while batch := self._waiting[:MOST_IN_A_BATCH]:
            del self._waiting[:MOST_IN_A_BATCH]
            jobs, futures = zip(*batch, strict=True)
            self._threads.submit(_run, jobs, futures)
            await asyncio.wait(futures, timeout=PATIENCE_SECONDS, return_when="FIRST_COMPLETED")


def _run(jobs: Sequence[Job], futures: Sequence[asyncio.Future[Answer]]) -> None:
    def deliver(answers: dict[int, Answer]) -> None:
        for nth, answer in answers.items():
            if not futures[nth].done():
                futures[nth].set_result(answer)

    def fail(error: Exception) -> None:
        for future in futures:
            if not future.done():
                future.set_exception(error)

    on_the_loop = futures[0].get_loop().call_soon_threadsafe
    try:
        for answers in batches.run(jobs):
            on_the_loop(deliver, answers)
    except Exception as error:  # Django answers its own errors, so this is a fault of the server's
        on_the_loop(fail, error)
