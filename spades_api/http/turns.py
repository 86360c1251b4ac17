"""Waiting for a pool's threads. Callers take turns, so nobody gains by asking many times."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from common.pools import Pool


class NoRoom(Exception):
    pass


class Turns:
    """For the event loop's thread alone."""

    def __init__(self, pool: Pool) -> None:
        self._free, self._room = pool.threads, pool.waiting
        #: In the order that the callers are served. Each future says whether it got a thread.
        self._waiting: dict[object, deque[asyncio.Future[bool]]] = {}

    @asynccontextmanager
    async def take(self, caller: object) -> AsyncIterator[None]:
        if self._free:
            self._free -= 1
        else:
            await self._wait(caller)
        try:
            yield
        finally:
            self._pass_on(caller)

    async def _wait(self, caller: object) -> None:
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(caller, deque()).append(turn)
        self._room -= 1
        if self._room < 0:
            most = self._greediest(caller)
            self._settle(most, self._waiting[most].pop(), served=False)
        try:
            if not await turn:
                raise NoRoom
        except asyncio.CancelledError:
            if not turn.cancelled() and turn.result():
                self._pass_on(caller)
            raise

    def _greediest(self, newcomer: object) -> object:
        """Whoever has the most waiting. Of equals, it is the newcomer."""
        longest = max(map(len, self._waiting.values()))
        if len(self._waiting[newcomer]) == longest:
            return newcomer
        return next(each for each, theirs in self._waiting.items() if len(theirs) == longest)

    def _pass_on(self, served: object) -> None:
        self._send_to_the_back(served)
        while self._waiting:
            caller = next(iter(self._waiting))
            self._send_to_the_back(caller)
            if self._settle(caller, self._waiting[caller].popleft(), served=True):
                return
        self._free += 1

    def _send_to_the_back(self, caller: object) -> None:
        if caller in self._waiting:
            self._waiting[caller] = self._waiting.pop(caller)

    def _settle(self, caller: object, turn: asyncio.Future[bool], *, served: bool) -> bool:
        """False if its request has been cancelled meanwhile."""
        self._room += 1
        if not self._waiting[caller]:
            del self._waiting[caller]
        if not turn.cancelled():
            turn.set_result(served)
        return not turn.cancelled()
