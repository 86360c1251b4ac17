"""Many requests at once, from a process of their own, so that sending them delays no timed move."""

import asyncio
import multiprocessing
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from typing import NamedTuple

import uvloop

from benchmarks.speed.wire import Json, Refused, Wire


class Ask(NamedTuple):
    token: str
    method: str
    path: str
    body: Json | None = None


async def rush(port: int, asks: Sequence[Ask], stay: float = 0) -> str:
    """Each comes back when a 503 tells it to. Streams stay open until `stay` after the last."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as apart:
        return await asyncio.wrap_future(apart.submit(_run, port, asks, stay))


def _run(port: int, asks: Sequence[Ask], stay: float) -> str:
    return uvloop.run(_all_at_once(port, asks, stay))


async def _all_at_once(port: int, asks: Sequence[Ask], stay: float) -> str:
    began = time.monotonic()
    with ExitStack() as closes:
        wires = [closes.enter_context(closing(Wire(port, ask.token))) for ask in asks]
        refusals = sum(await asyncio.gather(*map(_until_served, wires, asks)))
        took = time.monotonic() - began
        await asyncio.sleep(stay)
    return f"all served in {took:.1f} s, after {refusals} refusals"


async def _until_served(wire: Wire, ask: Ask) -> int:
    refusals = 0
    while True:
        try:
            if "/stream" in ask.path:
                await wire.follow(ask.path, lambda name, data: None)
            else:
                await wire.call(ask.method, ask.path, ask.body)
        except Refused as refusal:
            if refusal.status != 503:
                raise
            refusals += 1
            wire.close()
            await asyncio.sleep(wire.retry_after)
        else:
            return refusals
