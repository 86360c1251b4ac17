"""The service as production runs it, on servers of the benchmark's own, and its CPU meter."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import redis

from tests.support.server import MANAGE, Process, WebProcess, clean_environment

SETTINGS = "benchmarks.speed.settings"


class Stack:
    def __init__(self, folder: Path, postgres: Any, broker: Any) -> None:
        self.folder = folder
        self.postgres = postgres
        self.broker = broker
        self.settings = {
            "DJANGO_SETTINGS_MODULE": SETTINGS,
            "DATABASE_URL": postgres.url,
            "REDIS_URL": broker.url,
            "SPADES_DATA_DIR": str(folder),
            "SPADES_RATE_LIMITS": "off",
        }
        self._parts: list[tuple[str, int]] = [
            ("postgres", postgres.child.pid),
            ("redis", broker.child.pid),
        ]

    @contextmanager
    def web(self, **settings: str) -> Iterator[Any]:
        env = clean_environment(**self.settings | settings)
        with self._metered("web", WebProcess("web", self.folder, env)) as web:
            yield web

    @contextmanager
    def bots(self) -> Iterator[None]:
        """A worker and a sweeper, starting from an empty queue."""
        with redis.Redis.from_url(self.broker.url) as client:
            client.flushall()
        env = clean_environment(**self.settings)
        worker = Process([*MANAGE, "worker"], self.folder / "worker.log", env)
        sweeper = Process([*MANAGE, "sweeper"], self.folder / "sweeper.log", env)
        with self._metered("worker", worker), self._metered("sweeper", sweeper):
            self.settle()
            yield

    def cpu(self) -> Counter[str]:
        """The microseconds of CPU that each part has used so far."""
        used: Counter[str] = Counter()
        for name, pid in self._parts:
            used[name] += round(_cpu_seconds(pid) * 1e6)
        return used

    def settle(self) -> None:
        """Wait until start-up work, such as loading the expert, is over."""
        for _ in range(180):
            before = self.cpu()
            time.sleep(1)
            if (self.cpu() - before).total() < 80_000:
                return

    @contextmanager
    def _metered(self, name: str, process: Any) -> Iterator[Any]:
        with process:
            self._parts.append((name, process.child.pid))
            try:
                yield process
            finally:
                self._parts.remove((name, process.child.pid))


def _cpu_seconds(pid: int) -> float:
    parent = psutil.Process(pid)
    times = parent.cpu_times()
    total = times.children_user + times.children_system
    for process in (parent, *parent.children(recursive=True)):
        # Linux's CPU clock of another process: exact, where /proc counts in hundredths.
        with suppress(OSError):
            total += time.clock_gettime((~process.pid << 3) | 2)
    return total
