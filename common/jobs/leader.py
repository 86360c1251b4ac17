"""Choose one of several processes for work that is safe, but wasteful, to do twice."""

import time
from typing import Any

from django.conf import settings
from redis.exceptions import LockError

from common import redis_link

#: How long the others wait once a leader has died.
LEASE_SECONDS = 1.5


class Leader:
    """Without Redis, or while it is away, every process leads."""

    def __init__(self, name: str) -> None:
        key = f"{settings.CELERY_TASK_DEFAULT_QUEUE}:leader:{name}"
        self._link, self._lock = redis_link.broker(), None
        if self._link.url:
            # It is made in one thread and held by another.
            self._lock = self._link.client.lock(key, timeout=LEASE_SECONDS, thread_local=False)
        self._leading, self._next_check = True, 0.0

    def leads(self) -> bool:
        if self._lock and time.monotonic() >= self._next_check:
            self._next_check = time.monotonic() + LEASE_SECONDS / 5
            if not self._link.attempt(self._claim):
                self._leading = True
        return self._leading

    def _claim(self) -> None:
        assert self._lock is not None
        try:
            self._leading = self._lock.reacquire()
        except LockError:
            self._leading = self._lock.acquire(blocking=False)
        # If Redis's clock has stepped back, a dead leader's lease would last that much longer.
        left: Any = 0 if self._leading else self._link.client.pttl(self._lock.name)
        if left > LEASE_SECONDS * 1000:
            self._link.client.pexpire(self._lock.name, int(LEASE_SECONDS * 1000))
