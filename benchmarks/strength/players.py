"""Players that only the benchmark has: the release's expert, and some human habits."""

import sys
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from random import Random
from types import ModuleType

from benchmarks.speed.service import release_source
from examples.bot.counter_bot import Counter
from games.bots.levels import Level
from games.bots.players.expert import Expert
from games.bots.turn import Bot
from games.engine.view import SeatView


class Overbidder(Counter):
    def bid(self, view: SeatView, rng: Random) -> int:
        return min(super().bid(view, rng) + 1, max(view.legal_bids))


@dataclass(frozen=True)
class OneLess(Expert):
    """The simple answer to an overbidder: it reads nothing into the past, and bids one less."""

    def bid(self, view: SeatView, rng: Random) -> int:
        tricks = super().bid(replace(view, scoresheet=(), last_hand=None), rng)
        return tricks - 1 if tricks > 1 and tricks - 1 in view.legal_bids else tricks


def _release() -> Bot:
    return _load_release(release_source())


PLAYERS = {
    "release": Level(cache(_release)),
    "counter": Level(Counter),
    "overbidder": Level(Overbidder),
    "one-less": Level(OneLess, searches=True),
}


def _load_release(source: Path) -> Bot:
    """Its package has the same name as ours, so ours is set aside while it loads and compiles."""
    ours = _take_modules()
    sys.path.insert(0, str(source))
    try:
        import_module("games.bots.levels").warm_up()
        expert: Bot = import_module("games.bots.expert").Expert()
    finally:
        sys.path.remove(str(source))
        _take_modules()
        sys.modules.update(ours)
    return expert


def _take_modules() -> dict[str, ModuleType]:
    names = [name for name in sys.modules if name.partition(".")[0] == "games"]
    return {name: sys.modules.pop(name) for name in names}
