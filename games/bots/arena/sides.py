"""Who plays in the arena: a level or a program, timed and stood in for when it fails."""

import shlex
from collections.abc import Callable
from functools import cache
from random import Random
from time import perf_counter, thread_time
from typing import TypeVar

from games.bots.levels import LEVELS, bot_for, warm_up
from games.bots.outside.bot import Outside
from games.bots.players.casual import Casual
from games.bots.turn import Bot, BotFailed
from games.engine.cards import Card
from games.engine.view import SeatView

Answer = TypeVar("Answer")
#: Two partners, each a level or `exec:COMMAND`.
Side = tuple[str, str]

EXEC = "exec:"
#: How long the arena waits for a program's move.
MOVE_SECONDS = 10.0


def parse_side(text: str) -> Side:
    """Read one player, or two joined by `+` for mixed partners. Raises ValueError."""
    # A command may have a `+` of its own, so only one beside a level's name divides.
    for first, plus, second in (text.partition("+"), text.rpartition("+")):
        if plus and {first.lower(), second.lower()} & LEVELS.keys():
            return _player(first, text), _player(second, text)
    return _player(text, text), _player(text, text)


def _player(text: str, side: str) -> str:
    if text.lower() in LEVELS:
        return text.lower()
    if text.lower().startswith(EXEC) and shlex.split(command := text[len(EXEC) :]):
        return EXEC + command
    known = f"{', '.join(LEVELS)} or {EXEC}COMMAND"
    raise ValueError(f"{side!r} is not a side: give {known}, or two joined by '+'")


def bot_of(player: str) -> Bot:
    return _program(player.removeprefix(EXEC)) if player.startswith(EXEC) else bot_for(player)


@cache
def _program(command: str) -> Outside:
    return Outside(shlex.split(command), MOVE_SECONDS)


def get_ready(player: str) -> None:
    if isinstance(bot := bot_of(player), Outside):
        try:
            bot.wait_until_ready()
        except BotFailed as failure:
            raise BotFailed(failure.cause, f"{player} did not start: {failure}") from None
    else:
        warm_up([player])


class Watched:
    """A bot that notes each failure, and the time of each bid, pass and card that is not forced."""

    def __init__(self, bot: Bot, seconds: list[float], failures: list[str]) -> None:
        self._bot, self._seconds, self._failures = bot, seconds, failures
        # Another process's CPU is not ours to read.
        self._clock = perf_counter if isinstance(bot, Outside) else thread_time
        self._unnoted = 0.0  # time spent on Blind Nil is part of the bid that follows

    def bids_blind(self, view: SeatView, rng: Random) -> bool:
        blind = self._ask(lambda bot: bot.bids_blind(view, rng), is_choice=True)
        if not blind:
            self._unnoted = self._seconds.pop()
        return blind

    def bid(self, view: SeatView, rng: Random) -> int:
        return self._ask(lambda bot: bot.bid(view, rng), is_choice=len(view.legal_bids) > 1)

    def pass_cards(self, view: SeatView, rng: Random) -> tuple[Card, ...]:
        return self._ask(lambda bot: bot.pass_cards(view, rng), is_choice=True)

    def play(self, view: SeatView, rng: Random) -> Card:
        return self._ask(lambda bot: bot.play(view, rng), is_choice=len(view.legal_cards) > 1)

    def _ask(self, question: Callable[[Bot], Answer], *, is_choice: bool) -> Answer:
        start, self._unnoted = self._clock() - self._unnoted, 0.0
        try:
            answer = question(self._bot)
        except BotFailed as failure:
            self._failures.append(str(failure))
            answer = question(Casual())
        if is_choice:
            self._seconds.append(self._clock() - start)
        return answer
