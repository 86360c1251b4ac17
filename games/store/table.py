"""A game as the services hold it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import SystemRandom
from uuid import UUID

from django.utils import timezone

from common.problems import Problem
from games.engine.commands import Command
from games.engine.deal import RandomChance
from games.engine.decide import decide
from games.engine.events import Event, to_millis
from games.engine.state import State
from games.models import Game

logger = logging.getLogger(__name__)

#: What reading a value of the wrong shape raises.
UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, AssertionError)

_CHANCE = RandomChance(SystemRandom())


def now() -> int:
    return to_millis(timezone.now())


@dataclass
class Table:
    """A game as loaded: its row, its state, its players' names, and events not yet appended."""

    game: Game
    state: State
    names: dict[str, str]
    #: Each player's, as JSON.
    metadata: dict[str, str] = field(default_factory=dict)
    unsaved: list[Event] = field(default_factory=list)

    def perform(self, command: Command, not_before: int = 0) -> None:
        events, self.state = decide(self.state, command, at=max(now(), not_before), chance=_CHANCE)
        self.unsaved += events


class DamagedGame(Problem):
    """This game cannot be read. Every other can."""

    def __init__(self, detail: str = "This game's log is damaged. Staff can audit it.") -> None:
        super().__init__("unavailable", detail, "damaged", retry_after=60)


@contextmanager
def reading(game_id: UUID) -> Iterator[None]:
    """Turn an error from a game's stored data, which might quote a card, into DamagedGame."""
    try:
        yield
    except UNREADABLE as error:
        kind = type(error).__name__
        logger.error("A game's log is damaged (%s): audit it", kind, extra={"game": str(game_id)})
        raise DamagedGame from None
