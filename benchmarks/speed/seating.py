"""Set tables up through the API alone, so that the release can be driven in the same way."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import Any, NamedTuple

from benchmarks.speed.options import Skipped
from benchmarks.speed.wire import Json, Refused, Wire

#: No game ends while it is measured, and no clock runs out.
ENDLESS = {
    "rules": {"target_score": 10_000},
    "turn_seconds": 3600,
    "bot_level": "casual",
    "pace": "instant",
}
MOVES_IN_A_HAND = 56


class Seated(NamedTuple):
    path: str
    tokens: list[str]
    invite: str | None = None


Kind = Callable[..., Awaitable[Seated]]


async def open_tables(port: int, kind: Kind, count: int, **settings: Any) -> list[Seated]:
    numbers, tables = iter(range(count)), []

    async def one_after_another() -> None:
        with closing(Wire(port)) as wire:
            for _ in numbers:
                tables.append(await kind(wire, **settings))

    await asyncio.gather(*(one_after_another() for _ in range(4)))
    return tables


async def guest(wire: Wire) -> Json:
    """A new player, as whom the wire is then signed in."""
    wire.token = ""
    account = await wire.post("/auth/guest")
    wire.token = account["token"]
    return account


async def solo(wire: Wire, token: str | None = None, **settings: Any) -> Seated:
    wire.token = token or (await guest(wire))["token"]
    view = await wire.post("/games", **ENDLESS | settings)
    return Seated(f"/games/{view['id']}", [wire.token])


async def duo(wire: Wire, accept: bool = True, **settings: Any) -> Seated:
    partner = await guest(wire)
    club = await wire.post("/clubs", name="Benchmark")
    host = await guest(wire)
    await wire.post("/clubs/join", code=club["join_code"])
    path = (await solo(wire, host["token"], mode="duo", club=club["id"], **settings)).path
    invite = await wire.post(f"{path}/invites", player=partner["player"]["id"])
    wire.token = partner["token"]
    if accept:
        await wire.post(f"/invites/{invite['id']}/accept")
    return Seated(path, [host["token"], partner["token"]], invite["id"])


async def four(wire: Wire, **settings: Any) -> Seated:
    tokens = [(await guest(wire))["token"]]
    try:
        view = await wire.post("/games", **ENDLESS | settings, mode="table")
    except Refused as refusal:
        if '"field":"mode"' in str(refusal):
            raise Skipped('this server has no tables for four (mode "table").') from None
        raise
    for _ in range(3):
        tokens.append((await guest(wire))["token"])
        await wire.post(f"/tables/{view['code']}/join")
    return Seated(f"/games/{view['id']}", tokens)
