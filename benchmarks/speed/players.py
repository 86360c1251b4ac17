"""Clients that play from their stream, as a real one does. Times are in seconds."""

import asyncio
import math
import random
import time
from collections.abc import Awaitable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

import orjson

from benchmarks.speed.seating import Seated
from benchmarks.speed.wire import Json, Refused, Wire


@dataclass
class Tally:
    moves: int = 0
    refusals: int = 0
    timeouts: int = 0
    waits: list[float] = field(default_factory=list)  # from sending a move to its answer
    delays: list[float] = field(default_factory=list)  # from a move to its arrival on a stream
    bot_gaps: list[float] = field(default_factory=list)  # from the move before to a bot's


def applied(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {name: applied(old.get(name), value) for name, value in new.items()}
    return new


class Crowd:
    """Everyone at some tables. They follow their streams from the start, and move once told to."""

    def __init__(
        self, port: int, tables: list[Seated], think: float = 0, lean: bool = False
    ) -> None:
        self.think, self.lean = think, lean
        self.tally = Tally()
        self._players = [
            Player(self, port, table.path, token, counts=token == table.tokens[0])
            for table in tables
            for token in table.tokens
        ]
        self._playing: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        for start in range(0, len(self._players), 20):
            await asyncio.gather(*(each.sit() for each in self._players[start : start + 20]))
        return self

    async def __aexit__(self, *error: object) -> None:
        for task in self._playing:
            task.cancel()
        for player in self._players:
            player.leave()

    def start(self, last_turn: float = math.inf) -> None:
        self._playing = [asyncio.create_task(each.play(last_turn)) for each in self._players]

    async def play(self, last_turn: int) -> int:
        """Play until every table is past that turn. Gives the number of moves that were made."""
        self.tally = Tally()
        self.start(last_turn)
        await asyncio.wait_for(asyncio.gather(*self._playing), 300)
        return self.tally.moves

    async def watch(self, during: Awaitable[object]) -> Tally:
        """What they see until `during` is done. A wait that is not over counts as far as it got."""
        tally = self.tally = Tally()
        await during
        self.tally = Tally()
        for task in self._playing:
            if task.done():
                task.result()
        for player in self._players:
            player.add_unfinished(tally)
        return tally


class Player:
    def __init__(self, crowd: Crowd, port: int, path: str, token: str, *, counts: bool) -> None:
        self._crowd, self._path, self._counts = crowd, path, counts
        self._stream, self._wire = Wire(port, token), Wire(port, token)
        self._view: Json = {}
        self._changed = asyncio.Event()
        self._sent: dict[int, float] = {}
        self._asked_at: float | None = None
        self._last_move_at: float | None = None

    async def sit(self) -> None:
        lean = self._crowd.lean
        self._wire.headers = "Prefer: return=minimal\r\n" * lean
        await self._stream.follow(f"{self._path}/stream{'?views=changes' * lean}", self._heard)

    def leave(self) -> None:
        self._stream.close()
        self._wire.close()

    async def play(self, last_turn: float) -> None:
        think, answered = self._crowd.think, 0
        await asyncio.sleep(random.uniform(0, think))  # so that the tables are out of step
        while True:
            await self._changed.wait()
            self._changed.clear()
            view = self._view
            turn = view["turn"]
            if turn is None:
                continue
            if turn["number"] > last_turn:
                return
            if turn["seat"] == view["you"]["seat"] and turn["number"] > answered:
                answered = turn["number"]
                if think:
                    await asyncio.sleep(think * random.uniform(0.5, 1.5))
                await self._move(view)

    def add_unfinished(self, tally: Tally) -> None:
        now = time.time()
        if self._asked_at:
            tally.waits.append(now - self._asked_at)
        tally.delays += [now - sent for sent in self._sent.values()]
        turn = self._view["turn"]
        if self._last_move_at and turn and self._view["seats"][turn["seat"]]["bot"]:
            tally.bot_gaps.append(now - self._last_move_at)

    async def _move(self, view: Json) -> None:
        turn = view["turn"]["number"]
        if view["phase"] == "bidding":
            route, body = "bids", {"tricks": 3, "turn": turn}
        else:
            route, body = "plays", {"card": view["you"]["legal_cards"][0], "turn": turn}
        self._asked_at = self._sent[turn] = time.time()
        while not await self._accepted(route, body):
            self._crowd.tally.refusals += 1
            await asyncio.sleep(1)
        self._crowd.tally.waits.append(time.time() - self._asked_at)
        self._asked_at = None

    async def _accepted(self, route: str, body: Json) -> bool:
        try:
            await self._wire.call("POST", f"{self._path}/{route}", body)
        except Refused as refusal:
            if refusal.status != 503 and "stale_turn" not in str(refusal):
                raise
            return refusal.status != 503
        return True

    def _heard(self, name: bytes, data: bytes) -> None:
        if name in (b"view", b"changes"):
            self._view = applied(self._view if name == b"changes" else None, orjson.loads(data))
            self._changed.set()
        elif not name and b'"by"' in data:
            event = orjson.loads(data)
            self._count(event["data"], datetime.fromisoformat(event["at"]).timestamp())

    def _count(self, move: Json, at: float) -> None:
        tally = self._crowd.tally
        # A player's own move is timed from the moment of sending it.
        tally.delays.append(time.time() - self._sent.pop(move["turn"], at))
        tally.moves += self._counts
        tally.timeouts += self._counts and move["by"] == "timeout"
        if move["by"] == "bot" and self._last_move_at:
            tally.bot_gaps.append(at - self._last_move_at)
        self._last_move_at = at
