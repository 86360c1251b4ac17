"""A program as a bot. Each move is legal and in time, or else `BotFailed` says why not."""

import atexit
from collections.abc import Sequence
from random import Random
from threading import Lock
from time import monotonic
from typing import cast

from games.bots.advice.positions.writing import write_position
from games.bots.encoding import Choice
from games.bots.outside.answers import read_move
from games.bots.outside.program import Program
from games.bots.turn import BotFailed
from games.engine.cards import Card
from games.engine.rules import Bid
from games.engine.view import SeatView

#: How long a program may take to start, and how much of that a table will wait.
START_SECONDS, START_GRACE = 300.0, 2.0
#: One that hangs or ends so many times running is left alone for a while.
STRIKES, REST_SECONDS = 3, 30.0
#: Asked of each new process. Any answer shows that it has started.
GREETING = (
    b'{"dealer":"east","seat":"south","cards":'
    b'["AS","9S","4S","KH","8H","3H","QC","7C","2C","JD","9D","6D","5D"],'
    b'"bids":{},"played":[]}'
)


class Outside:
    def __init__(self, command: Sequence[str], move_seconds: float) -> None:
        self._command, self._move_seconds = command, move_seconds
        self._lock, self._program = Lock(), cast(Program | None, None)
        self._started_at, self._is_ready = 0.0, False
        self._strikes, self._rests_until = 0, 0.0
        atexit.register(self.close)

    def bids_blind(self, view: SeatView, rng: Random) -> bool:
        return self._ask(view) is not None

    def bid(self, view: SeatView, rng: Random) -> int:
        return cast(Bid, self._ask(view)).tricks

    def pass_cards(self, view: SeatView, rng: Random) -> tuple[Card, ...]:
        return cast(tuple[Card, ...], self._ask(view))

    def play(self, view: SeatView, rng: Random) -> Card:
        return cast(Card, self._ask(view))

    def wait_until_ready(self) -> None:
        """For a caller that keeps no table waiting."""
        with self._lock:
            self._answer(None, START_SECONDS)

    def close(self) -> None:
        program, self._program, self._is_ready = self._program, None, False
        if program:
            program.kill()

    def _ask(self, view: SeatView) -> Choice | None:
        if not self._lock.acquire(timeout=self._move_seconds):
            raise BotFailed("timeout", "it is busy with other tables")
        try:
            line = self._answer(write_position(view), START_GRACE)
        finally:
            self._lock.release()
        return read_move(line, view)

    def _answer(self, position: bytes | None, grace: float) -> bytes:
        if monotonic() < self._rests_until:
            raise BotFailed("unavailable", "it has hung or ended too often")
        try:
            program = self._ready(grace)
            if position is None:
                return b""
            program.send(position)
            line = program.receive(monotonic() + self._move_seconds)
        except OSError as error:
            raise self._strike(BotFailed("error", str(error))) from None
        if line is None:
            raise self._strike(BotFailed("timeout", f"it took over {self._move_seconds:g} s"))
        self._strikes = 0
        return line

    def _ready(self, grace: float) -> Program:
        if self._program is None:
            self._program, self._started_at = Program(self._command), monotonic()
            self._program.send(GREETING)
        if not self._is_ready and self._program.receive(self._started_at + grace) is None:
            if monotonic() < self._started_at + START_SECONDS:
                raise BotFailed("unavailable", "it is still starting")
            raise self._strike(BotFailed("timeout", f"it took over {START_SECONDS:g} s to start"))
        self._is_ready = True
        return self._program

    def _strike(self, failure: BotFailed) -> BotFailed:
        self.close()
        self._strikes += 1
        if self._strikes >= STRIKES:
            self._rests_until = monotonic() + REST_SECONDS
        return failure
