"""The bot levels. Whatever differs between levels is in `LEVELS`, so a new one is one entry."""

import logging
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from operator import attrgetter
from random import Random

from games.bots.outside.bot import Outside
from games.bots.players.beginner import Beginner
from games.bots.players.casual import Casual
from games.bots.selfplay import play_game
from games.bots.turn import Bot, take_turn
from games.engine.forms import LEVEL_NAME
from games.engine.rules import Rules
from games.engine.seats import SEATS

logger = logging.getLogger(__name__)

#: The group in which a package names its bots.
ENTRY_POINTS = "spades_api.bots"
#: How long a table waits for a package's bot.
MOVE_SECONDS = 1.0


@dataclass(frozen=True)
class Level:
    #: Called for every move, on any thread. A bot keeps no state.
    load: Callable[[], Bot]
    #: Whether it can weigh moves, with the kernel that a process must warm up before play begins.
    searches: bool = False
    #: The level that moves while this one warms up, and whenever it fails.
    fallback: str | None = None
    #: The level that moves when the workers are behind.
    when_late: str | None = None
    #: The least time that a move takes at each pace, so that a quick one reveals no forced card.
    thinking_millis: Mapping[str, int] = field(default_factory=dict)


def _load_expert() -> Bot:
    # numba takes a second and over 100 MB, which only a process that needs the expert should pay.
    from games.bots.players.expert import Expert

    return Expert()


def _load_master() -> Bot:
    from games.bots.players.effort import MASTER
    from games.bots.players.expert import Expert

    return Expert(effort=MASTER)


#: From the weakest. Stored games name their level, so an entry is never renamed or removed.
BUILT_IN = {
    "beginner": Level(load=Beginner),
    "casual": Level(load=Casual),
    "expert": Level(
        load=_load_expert,
        searches=True,
        fallback="casual",
        thinking_millis={"normal": 25, "fast": 25, "instant": 10},
    ),
    "master": Level(
        load=_load_master,
        searches=True,
        fallback="casual",
        when_late="expert",
        thinking_millis={"normal": 60, "fast": 60, "instant": 40},
    ),
}


def installed_levels() -> dict[str, Level]:
    """Those that packages add. Their code is never imported into this process."""
    levels = {}
    for entry in sorted(entry_points(group=ENTRY_POINTS), key=attrgetter("name", "value")):
        if entry.name in BUILT_IN or entry.name in levels:
            logger.warning("The bot %s is left out: %r is taken", entry.value, entry.name)
        elif not re.fullmatch(LEVEL_NAME, entry.name):
            logger.warning(
                "The bot %s is left out: its name must match %s", entry.value, LEVEL_NAME
            )
        else:
            command = [sys.executable, "-m", "games.bots.outside.host", entry.value]
            levels[entry.name] = program_level(command, MOVE_SECONDS)
    return levels


def program_level(command: Sequence[str], move_seconds: float) -> Level:
    """Its process is started when it is first asked for a move."""
    bot = Outside(command, move_seconds)
    return Level(lambda: bot, fallback="casual", thinking_millis={"normal": 25, "fast": 25})


LEVELS = BUILT_IN | installed_levels()


def bot_for(name: str) -> Bot:
    return LEVELS[name].load()


def expert_for_points() -> Bot:
    """The expert as it plays a tournament's board: for the hand's points, and not to win a game."""
    from games.bots.players.expert import Expert

    return Expert(for_points=True)


def warm_up(names: Iterable[str] = LEVELS) -> None:
    """Ask for one bid from each level that searches. The kernel compiles, or loads its cache."""
    for name in names:
        if LEVELS[name].searches:
            bot = bot_for(name)
            first_deal = next(play_game(dict.fromkeys(SEATS, bot), Rules(), seed=0))
            take_turn(bot, first_deal, Random(0))
