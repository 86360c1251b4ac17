"""python -m benchmarks.strength A B, or python -m benchmarks.strength --calibration.

It is the arena with more players: release, counter, overbidder and one-less.
"""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain
from multiprocessing import get_context
from signal import SIG_IGN, SIGINT, signal
from typing import TypeVar

from tqdm import tqdm

from benchmarks.speed.options import Skipped
from benchmarks.strength.calibration import as_table, forecasts
from benchmarks.strength.players import PLAYERS
from games.bots.arena.match import Match, usable_cores
from games.bots.arena.report import as_text, summarise
from games.bots.arena.sides import parse_side
from games.bots.levels import LEVELS, warm_up
from games.engine.presets import choose_rules

Result = TypeVar("Result")


def each_game(play: Callable[[int], Result], numbers: range) -> list[Result]:
    """Ctrl-C gives the games so far. The workers are forked, so they have the extra players."""
    played: list[Result] = []
    pool = get_context("fork").Pool(usable_cores(), signal, (SIGINT, SIG_IGN))
    with pool, suppress(KeyboardInterrupt):
        played += tqdm(pool.imap(play, numbers), total=len(numbers), unit="game", disable=None)
    return played


def main() -> None:
    LEVELS.update(PLAYERS)
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("a", type=parse_side, nargs="?", default="expert")
    parser.add_argument("b", type=parse_side, nargs="?", default="release")
    parser.add_argument("--calibration", action="store_true")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=5_000_000)
    parser.add_argument("--rules", type=json.loads, default={})
    options = parser.parse_args()
    if options.games < 1:
        parser.error("--games must be 1 or more")
    rules = choose_rules(options.rules)
    if options.calibration:
        warm_up(["expert"])
        seeds = range(options.seed, options.seed + options.games)
        print(as_table(chain(*each_game(partial(forecasts, rules=rules), seeds))))
        return
    match = Match((options.a, options.b), options.games, options.seed, rules)
    try:
        match.prepare()
    except Skipped as missing:
        sys.exit(f"Cannot play: {missing}")
    print(as_text(summarise(match, each_game(match.play_one, range(options.games)))))


if __name__ == "__main__":
    main()
