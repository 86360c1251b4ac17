"""The bot levels. Whatever differs between levels is in `LEVELS`, so a new one is one entry."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from random import Random

from games.bots.players.casual import Casual
from games.bots.selfplay import play_game
from games.bots.turn import Bot, take_turn
from games.engine.rules import Rules
from games.engine.seats import SEATS


@dataclass(frozen=True)
class Level:
    #: Called for every move, on any thread. A bot keeps no state.
    load: Callable[[], Bot]
    #: Whether its first move is slow, so that a process should make one before play begins.
    needs_warm_up: bool = False
    #: The level that moves while this one warms up, and whenever it fails.
    fallback: str | None = None
    #: The least time that a move takes at each pace, so that a quick one reveals no forced card.
    thinking_millis: Mapping[str, int] = field(default_factory=dict)


def _load_expert() -> Bot:
    # numba takes a second and over 100 MB, which only a process that needs the expert should pay.
    from games.bots.players.expert import Expert

    return Expert()


#: Stored games name their level, so an entry is never renamed or removed.
LEVELS: dict[str, Level] = {
    "casual": Level(load=Casual),
    "expert": Level(
        load=_load_expert,
        needs_warm_up=True,
        fallback="casual",
        thinking_millis={"normal": 25, "fast": 25, "instant": 10},
    ),
}


def bot_for(name: str) -> Bot:
    return LEVELS[name].load()


def expert_for_points() -> Bot:
    """The expert as it plays a tournament's board: for the hand's points, and not to win a game."""
    from games.bots.players.expert import Expert

    return Expert(for_points=True)


def warm_up(names: Iterable[str] = LEVELS) -> None:
    """Ask for one bid from each level that needs it. The expert compiles, or loads its cache."""
    for name in names:
        if LEVELS[name].needs_warm_up:
            bot = bot_for(name)
            first_deal = next(play_game(dict.fromkeys(SEATS, bot), Rules(), seed=0))
            take_turn(bot, first_deal, Random(0))
