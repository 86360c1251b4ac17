"""Run each request on the threads of its route's pool: see `common.pools`."""

import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache, partial
from typing import Any

from django.urls import Resolver404, resolve

from common import pools
from common.pools import Pool
from common.problems import Problem
from games.live.asgi import Scope, Send
from spades_api.http.batching import Batcher, Move
from spades_api.http.middleware import REFUSAL
from spades_api.http.wsgi_bridge import handle

_PROBES = {"/healthz": pools.LIVENESS, "/readyz": pools.PROBES, "/metrics": pools.PROBES}
#: No longer path is remembered, so that the cache stays small.
_USUAL_PATH = 200

_admitted: Counter[Pool] = Counter()


async def dispatch(scope: Scope, body: bytes, send: Send) -> None:
    path = scope["path"]
    pool, ids = (_remembered if len(path) <= _USUAL_PATH else route_of)(path)
    if _admitted[pool] >= pool.threads + pool.waiting:
        # Refused by the middleware, so that the answer has its usual headers and is logged.
        detail = f"The server has too many {pool.what} in hand. Try again."
        scope[REFUSAL] = Problem("unavailable", detail, "busy", retry_after=pool.retry_after)
        pool = pools.LIGHT
    _admitted[pool] += 1
    try:
        answer, threads = None, threads_of(pool)
        if pool is pools.MOVES:
            answer = await _batcher.answer(Move(scope, body, ids["game_id"]))
            threads = threads_of(pools.LIGHT)  # alone it may wait for a lock
        alone = partial(handle, scope, body, disconnect=pool.heavy)
        start, content = answer or await asyncio.get_running_loop().run_in_executor(threads, alone)
        await send(start)
        await send({"type": "http.response.body", "body": content})
    finally:
        _admitted[pool] -= 1


def route_of(path: str) -> tuple[Pool, dict[str, Any]]:
    """Its pool, and the values in its path."""
    if path.startswith("/admin/"):
        return pools.ADMIN, {}
    path = path.removesuffix("/")
    try:
        match = resolve(path)
    except Resolver404:
        return pools.LIGHT, {}
    named = getattr(getattr(match.func, "view_class", None), "pool", None)
    return named or _PROBES.get(path, pools.LIGHT), match.kwargs


@cache
def threads_of(pool: Pool) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(pool.threads, thread_name_prefix="web")


_remembered = lru_cache(maxsize=4096)(route_of)
_batcher = Batcher(threads_of(pools.MOVES))
