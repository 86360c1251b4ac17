"""Play each seed from both sides of the table, so that the luck of the cards cancels out."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from signal import SIG_IGN, SIGINT, signal

from games.bots.arena.sides import Side, Watched, bot_of, get_ready
from games.bots.selfplay import play_game
from games.bots.turn import Bot
from games.engine.events import Json
from games.engine.rules import Rules
from games.engine.seats import TEAMS, Seat, Team


@dataclass(frozen=True)
class PlayedGame:
    """One game. Each pair is in the order of the match's sides."""

    teams: tuple[Team, Team]
    winner: Team | None
    scoresheet: tuple[Json, ...]
    seconds: tuple[list[float], list[float]]  # of CPU, for each decision that had a choice
    failures: tuple[list[str], list[str]]  # why, for each move that casual made instead


@dataclass(frozen=True)
class Match:
    sides: tuple[Side, Side]
    games: int
    seed: int
    rules: Rules

    def play(self, workers: int) -> Iterator[PlayedGame]:
        """Every game in order. The number of processes changes nothing but the timings."""
        self.prepare()  # first here, so that the workers find the kernel compiled
        if min(workers, self.games) == 1:
            yield from map(self.play_one, range(self.games))
            return
        pool = ProcessPoolExecutor(
            min(workers, self.games), get_context("spawn"), _start_worker, (self,)
        )
        try:
            yield from pool.map(self.play_one, range(self.games))
        finally:
            pool.shutdown(cancel_futures=True)

    def prepare(self) -> None:
        """Raises BotFailed if a program cannot be started."""
        for player in dict.fromkeys(player for side in self.sides for player in side):
            get_ready(player)

    def play_one(self, number: int) -> PlayedGame:
        pair, swapped = divmod(number, 2)
        first, second = reversed(TEAMS) if swapped else TEAMS
        seconds: tuple[list[float], list[float]] = ([], [])
        failures: tuple[list[str], list[str]] = ([], [])
        bots: dict[Seat, Bot] = {
            seat: Watched(bot_of(player), seconds[side], failures[side])
            for side, team in enumerate((first, second))
            for seat, player in zip(TEAMS[team], self.sides[side], strict=True)
        }
        [end] = deque(play_game(bots, self.rules, self.seed + pair), maxlen=1)
        return PlayedGame((first, second), end.winner, end.scoresheet, seconds, failures)


def _start_worker(match: Match) -> None:
    signal(SIGINT, SIG_IGN)  # Ctrl-C is the parent's to handle
    match.prepare()


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
