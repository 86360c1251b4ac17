"""Run each request on the threads of its route's pool: see `common.pools`."""

import asyncio
import random
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from typing import Any, TypeVar

from django.urls import Resolver404, resolve

from common import pools, strain
from common.api.base import address_of
from common.pools import Pool
from common.problems import Problem
from games.live.asgi import Scope, Send
from spades_api.http.batching import Batcher, Move
from spades_api.http.middleware import REFUSAL
from spades_api.http.turns import NoRoom, Turns
from spades_api.http.wsgi_bridge import Answer, handle

Result = TypeVar("Result")

#: A caller's further moves run alone and in turns, so that they cannot fill the batches.
BATCHED_FOR_ONE = 8

_PROBES = {"/healthz": pools.LIVENESS, "/readyz": pools.PROBES, "/metrics": pools.PROBES}
#: No longer path is remembered, so that the cache stays small.
_USUAL_PATH = 200

_batched: Counter[object] = Counter()
#: Refusals go one at a time, so that they do not slow the loop while it takes in a crowd.
_refusal = asyncio.Lock()
_refusing = ThreadPoolExecutor(1, thread_name_prefix="refusals")


async def dispatch(scope: Scope, body: bytes, send: Send) -> None:
    path = scope["path"]
    pool, ids = (_remembered if len(path) <= _USUAL_PATH else route_of)(scope["method"], path)
    caller, answer = _caller(scope), None
    if pool is pools.MOVES:
        answer, pool = await _in_a_batch(caller, Move(scope, body, ids["game_id"])), pools.AT_TABLES
    start, content = answer or await _alone(pool, caller, scope, body)
    await send(start)
    await send({"type": "http.response.body", "body": content})


async def in_turn(pool: Pool, caller: object, work: Callable[[], Result]) -> Result:
    """Raises NoRoom."""
    async with _turns_of(pool).take(caller):
        return await asyncio.get_running_loop().run_in_executor(threads_of(pool), work)


async def _in_a_batch(caller: object, move: Move) -> Answer | None:
    if _batched[caller] >= BATCHED_FOR_ONE or len(_batched) > pools.MOVES.waiting:
        return None
    _batched[caller] += 1
    try:
        return await _batcher.answer(move)
    finally:
        _batched[caller] -= 1
        if not _batched[caller]:
            del _batched[caller]


async def _alone(pool: Pool, caller: object, scope: Scope, body: bytes) -> Answer:
    if pool is pools.NEW_GAMES and strain.is_overloaded():
        detail = "The server is busy with the games in play, and opens no more. Try again."
    else:
        try:
            work = partial(handle, scope, body, disconnect=not pool.stays_connected)
            return await in_turn(pool, caller, work)
        except NoRoom:
            detail = f"The server has too many {pool.what} in hand. Try again."
    # Refused by the middleware, so that the answer has its usual headers and is logged.
    wait = random.randint(pool.retry_after, 3 * pool.retry_after)
    scope[REFUSAL] = Problem("unavailable", detail, "busy", retry_after=wait)
    async with _refusal:
        return await asyncio.get_running_loop().run_in_executor(_refusing, handle, scope, body)


def _caller(scope: Scope) -> object:
    """The token, which is yet to be checked, or else the address."""
    if token := dict(scope["headers"]).get(b"authorization"):
        return token
    hops = b",".join(value for name, value in scope["headers"] if name == b"x-forwarded-for")
    return address_of((scope.get("client") or [""])[0], hops.decode("latin1"))


def route_of(method: str, path: str) -> tuple[Pool, dict[str, Any]]:
    """Its pool, and the values in its path."""
    if path.startswith("/admin/"):
        return pools.ADMIN, {}
    path = path.removesuffix("/")
    try:
        match = resolve(path)
    except Resolver404:
        return pools.LIGHT, {}
    route = getattr(match.func, "view_class", None)
    handler = getattr(route, method.lower(), None)
    named = getattr(handler, "pool", None) or getattr(route, "pool", None)
    return named or _PROBES.get(path, pools.LIGHT), match.kwargs


@cache
def threads_of(pool: Pool) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(pool.threads, thread_name_prefix="web")


_turns_of = cache(Turns)
_remembered = lru_cache(maxsize=4096)(route_of)
_batcher = Batcher(threads_of(pools.MOVES))
