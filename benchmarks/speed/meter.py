"""Measuring requests, and reporting a figure against its target."""

import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from statistics import median

from benchmarks.speed.stack import Stack


class Cost:
    """The CPU and the waiting time of one kind of request, over blocks that others come between."""

    def __init__(self, stack: Stack) -> None:
        self._stack = stack
        self.used: Counter[str] = Counter()
        self.count = 0
        self.waits: list[float] = []

    async def one_by_one(self, requests: Iterable[Callable[[], Awaitable[object]]]) -> None:
        before = self._stack.cpu()
        for request in requests:
            started = time.perf_counter()
            await request()
            self.waits.append(time.perf_counter() - started)
            self.count += 1
        self.used += self._stack.cpu() - before

    async def all_of(self, work: Awaitable[int]) -> None:
        """`work` gives the number of moves or requests that it made."""
        before = self._stack.cpu()
        self.count += await work
        self.used += self._stack.cpu() - before

    @property
    def cpu_ms(self) -> float:
        return self.used.total() / self.count / 1000

    @property
    def wait_ms(self) -> float:
        return median(self.waits) * 1000

    def __str__(self) -> str:
        parts = ", ".join(f"{n} {used / self.count / 1000:.2f}" for n, used in self.used.items())
        return f"{self.cpu_ms:.2f} CPU-ms ({parts}) over {self.count}"


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def note(text: str) -> None:
    print(f"    {text}", flush=True)


def verdict(what: str, figure: str, target: str, met: bool) -> None:
    print(f"  {'met   ' if met else 'MISSED'} {what}: {figure} (target: {target})", flush=True)


def ratio(what: str, value: float, most: float) -> None:
    verdict(what, f"{value:.2f} x", f"{most} x or less", value <= most)
