"""Measuring CPU and waits, and printing figures."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from statistics import median

import psutil

Requests = list[Callable[[], Awaitable[object]]]


class Meter:
    """The processes of one side of a comparison, by name. Their children count with them."""

    def __init__(self) -> None:
        self.pids: dict[str, int] = {}

    def cpu(self) -> Counter[str]:
        """The microseconds of CPU that each has used so far."""
        return Counter({name: round(_cpu_seconds(pid) * 1e6) for name, pid in self.pids.items()})

    async def settle(self, seconds: float = 0.5) -> None:
        """Wait until work such as loading the expert is over: under a quarter of a core is used."""
        for _ in range(round(180 / seconds)):
            before = self.cpu()
            await asyncio.sleep(seconds)
            if (self.cpu() - before).total() < seconds * 250_000:
                return
        note("it is still busy after three minutes with nothing to do")


class Cost:
    """The CPU and the waiting time of one kind of request, over blocks that others come between."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self.used: Counter[str] = Counter()
        self.count = 0
        self.seconds = 0.0
        self.waits: list[float] = []

    async def one_by_one(self, requests: Requests) -> None:
        async def send() -> int:
            for request in requests:
                started = time.perf_counter()
                await request()
                self.waits.append(time.perf_counter() - started)
            return len(requests)

        await self.all_of(send())

    async def all_of(self, work: Awaitable[int]) -> None:
        """`work` gives the number of moves or requests that it made."""
        before, started = self._meter.cpu(), time.perf_counter()
        self.count += await work
        self.seconds += time.perf_counter() - started
        self.used += self._meter.cpu() - before

    @property
    def cpu_ms(self) -> float:
        return self._each(self.used.total())

    @property
    def wait_ms(self) -> float:
        return median(self.waits) * 1000

    def _each(self, microseconds: int) -> float:
        return microseconds / max(self.count, 1) / 1000

    def __str__(self) -> str:
        parts = ", ".join(f"{name} {self._each(used):.2f}" for name, used in self.used.items())
        return f"{self.cpu_ms:.2f} CPU-ms ({parts}), {self.count / self.seconds:.0f} a second"


def _cpu_seconds(pid: int) -> float:
    parent = psutil.Process(pid)
    times = parent.cpu_times()
    total = times.children_user + times.children_system
    for process in (parent, *parent.children(recursive=True)):
        # Linux's CPU clock of another process: exact, where /proc counts in hundredths.
        with suppress(OSError):
            total += time.clock_gettime((~process.pid << 3) | 2)
    return total


def percentile(values: Sequence[float], share: float) -> float:
    """Infinite if there are none, since then nothing arrived in time."""
    if not values:
        return float("inf")
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def note(text: str) -> None:
    print(f"      {text}", flush=True)


def figure(what: str, value: str) -> None:
    print(f"  {what}: {value}", flush=True)


def median_ratio(what: str, pairs: Iterable[tuple[float, float]]) -> None:
    """Each pair is one round's two figures, taken one after the other."""
    ratios = sorted(first / second for first, second in pairs)
    spread = f"median of {len(ratios)} rounds, from {ratios[0]:.2f} to {ratios[-1]:.2f}"
    figure(what, f"{median(ratios):.2f} x ({spread})")
