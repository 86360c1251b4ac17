"""Play each seed from both sides of the table, so that the luck of the cards cancels out."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from random import Random
from signal import SIG_IGN, SIGINT, signal
from time import thread_time

from games.bots.levels import LEVELS, bot_for, warm_up
from games.bots.selfplay import play_game
from games.bots.turn import Bot
from games.engine.cards import Card
from games.engine.events import Json
from games.engine.rules import Rules
from games.engine.seats import TEAMS, Seat, Team
from games.engine.view import SeatView

#: The levels of two partners.
Side = tuple[str, str]


def parse_side(text: str) -> Side:
    """Read a level's name, or two joined by `+` for mixed partners. Raises ValueError."""
    levels = text.lower().split("+")
    if len(levels) > 2 or not set(levels) <= set(LEVELS):
        known = " or ".join(LEVELS)
        raise ValueError(f"{text!r} is not a side: give {known}, or two joined by '+'")
    return levels[0], levels[-1]


@dataclass(frozen=True)
class PlayedGame:
    """One game. Each pair is in the order of the match's sides."""

    teams: tuple[Team, Team]
    winner: Team | None
    scoresheet: tuple[Json, ...]
    seconds: tuple[list[float], list[float]]  # of CPU, for each decision that had a choice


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
        warm_up({level for side in self.sides for level in side})

    def play_one(self, number: int) -> PlayedGame:
        pair, swapped = divmod(number, 2)
        first, second = reversed(TEAMS) if swapped else TEAMS
        seconds: tuple[list[float], list[float]] = ([], [])
        bots: dict[Seat, Bot] = {
            seat: Timed(bot_for(level), timings)
            for team, side, timings in zip((first, second), self.sides, seconds, strict=True)
            for seat, level in zip(TEAMS[team], side, strict=True)
        }
        [end] = deque(play_game(bots, self.rules, self.seed + pair), maxlen=1)
        return PlayedGame((first, second), end.winner, end.scoresheet, seconds)


def _start_worker(match: Match) -> None:
    signal(SIGINT, SIG_IGN)  # Ctrl-C is the parent's to handle
    match.prepare()


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Timed:
    """A bot that notes the CPU time of each bid, pass and card that is not forced."""

    def __init__(self, bot: Bot, seconds: list[float]) -> None:
        self._bot = bot
        self._seconds = seconds
        self._face_down = 0.0  # time spent on Blind Nil is part of the bid that follows

    def bids_blind(self, view: SeatView, rng: Random) -> bool:
        start = thread_time()
        blind = self._bot.bids_blind(view, rng)
        if blind:
            self._seconds.append(thread_time() - start)
        else:
            self._face_down = thread_time() - start
        return blind

    def bid(self, view: SeatView, rng: Random) -> int:
        start = thread_time()
        tricks = self._bot.bid(view, rng)
        if len(view.legal_bids) > 1:
            self._seconds.append(thread_time() - start + self._face_down)
        return tricks

    def pass_cards(self, view: SeatView, rng: Random) -> tuple[Card, ...]:
        start = thread_time()
        cards = self._bot.pass_cards(view, rng)
        self._seconds.append(thread_time() - start)
        return cards

    def play(self, view: SeatView, rng: Random) -> Card:
        start = thread_time()
        card = self._bot.play(view, rng)
        if len(view.legal_cards) > 1:
            self._seconds.append(thread_time() - start)
        return card
