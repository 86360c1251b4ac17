"""Clients that play from their stream, as a real one does."""

import asyncio
import time
from datetime import datetime
from random import Random

import orjson

from benchmarks.speed.seeding import Seated
from benchmarks.speed.wire import Json, Wire


class Tally:
    """What all the players have seen since it was last cleared. Times are in seconds."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.moves = 0
        self.delays: list[float] = []  # from a move to its arrival on a stream
        self.bot_gaps: list[float] = []  # from the move before to a bot's


class Player:
    def __init__(self, table: Seated, tally: Tally, think: float, counts: bool) -> None:
        self._table, self._tally, self._think, self._counts = table, tally, think, counts
        self._views: asyncio.Queue[Json] = asyncio.Queue()
        self._sent: dict[int, float] = {}
        self._answered = 0
        self._last_move_at: float | None = None

    async def play(self, port: int, token: str) -> None:
        """Until cancelled."""
        stream, wire = await Wire.open(port, token), await Wire.open(port, token)
        rng = Random(token)
        try:
            await stream.follow(f"{self._table.path}/stream", self._heard)
            while True:
                view = await self._views.get()
                if self._think:
                    await asyncio.sleep(self._think * rng.uniform(0.5, 1.5))
                await self._move(wire, view)
        finally:
            stream.close()
            wire.close()

    async def _move(self, wire: Wire, view: Json) -> None:
        turn = view["turn"]["number"]
        if view["phase"] == "bidding":
            route, body = "bids", {"tricks": 3, "turn": turn}
        else:
            route, body = "plays", {"card": view["you"]["legal_cards"][0], "turn": turn}
        self._sent[turn] = time.time()
        await wire.call("POST", f"{self._table.path}/{route}", body)

    def _heard(self, name: str, data: bytes) -> None:
        message = orjson.loads(data)
        if name == "view":
            turn = message["turn"]
            if turn and turn["seat"] == message["you"]["seat"] and turn["number"] > self._answered:
                self._answered = turn["number"]
                self._views.put_nowait(message)
        elif not name and "by" in message["data"]:
            self._count(message["data"], datetime.fromisoformat(message["at"]).timestamp())

    def _count(self, move: Json, at: float) -> None:
        # A player's own move is timed from the moment of sending it.
        self._tally.delays.append(time.time() - self._sent.pop(move["turn"], at))
        self._tally.moves += self._counts
        if move["by"] == "bot" and self._last_move_at:
            self._tally.bot_gaps.append(at - self._last_move_at)
        self._last_move_at = at


def seat_everyone(
    group: asyncio.TaskGroup, port: int, tables: list[Seated], tally: Tally, think: float = 0
) -> list[asyncio.Task[None]]:
    return [
        group.create_task(Player(table, tally, think, counts=seat == 0).play(port, guest.token))
        for table in tables
        for seat, guest in enumerate(table.guests)
    ]
