"""Run each request on the threads of its route's pool: see `common.pools`."""

import asyncio
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial

from django.urls import URLResolver, get_resolver

from common import pools
from common.pools import Pool
from games.live.asgi import Scope, Send
from spades_api.http.batching import Batcher
from spades_api.http.middleware import FULL_POOL
from spades_api.http.wsgi_bridge import handle

#: For the views that are not API routes.
_BY_PATH = {"admin/.*": pools.ADMIN, "healthz": pools.LIVENESS, "readyz|metrics": pools.PROBES}

_admitted: Counter[Pool] = Counter()


async def dispatch(scope: Scope, body: bytes, send: Send) -> None:
    pool = pool_for(scope["path"])
    if _admitted[pool] >= pool.threads + pool.waiting:
        # Refused by the middleware, so that the answer has its usual headers and is logged.
        scope[FULL_POOL], pool = pool, pools.PLAY
    _admitted[pool] += 1
    try:
        job = partial(handle, scope, body, disconnect=pool.heavy)
        if pool is pools.MOVES:
            start, content = await _batcher().answer(job)
        else:
            start, content = await asyncio.get_running_loop().run_in_executor(threads_of(pool), job)
        await send(start)
        await send({"type": "http.response.body", "body": content})
    finally:
        _admitted[pool] -= 1


def pool_for(path: str) -> Pool:
    """This runs on the event loop, where Django's `resolve` would cost every move too much."""
    return next((pool for pool, paths in _paths().items() if paths.fullmatch(path)), pools.PLAY)


@cache
def _paths() -> dict[Pool, re.Pattern[str]]:
    found = defaultdict(list)
    for pattern, pool in [*_BY_PATH.items(), *_pooled_routes(get_resolver(), "")]:
        found[pool].append(pattern)
    return {pool: re.compile(f"/(?:{'|'.join(found[pool])})/?", re.DOTALL) for pool in found}


def _pooled_routes(resolver: URLResolver, prefix: str) -> Iterator[tuple[str, Pool]]:
    for each in resolver.url_patterns:
        # Without its anchors and its groups' names, so that it can be joined to others.
        pattern = prefix + re.sub(r"^\^|\\Z$|\?P<\w+>", "", each.pattern.regex.pattern)
        if isinstance(each, URLResolver):
            yield from _pooled_routes(each, pattern)
        elif pool := getattr(getattr(each.callback, "view_class", None), "pool", None):
            yield pattern, pool


@cache
def threads_of(pool: Pool) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(pool.threads, thread_name_prefix="web")


@cache
def _batcher() -> Batcher:
    return Batcher(threads_of(pools.PLAY))
