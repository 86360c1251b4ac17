"""The expert against the release's: python -m benchmarks.strength [--games N] [--seed S].

It is the arena with one more level, `release`, and a count of low leads into a partner's nil.
"""

import sys
from argparse import ArgumentParser
from collections import Counter
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from random import Random
from signal import SIGINT, signal
from threading import Event
from types import ModuleType

from tqdm import tqdm

from benchmarks.speed.options import Skipped
from benchmarks.speed.service import release_source
from games.bots.arena.match import Match, parse_side
from games.bots.arena.report import as_text, summarise
from games.bots.levels import LEVELS, Level
from games.bots.players.expert import Expert
from games.bots.turn import Bot
from games.engine.cards import Card
from games.engine.rules import Rules
from games.engine.seats import SEATS, partner_of
from games.engine.view import SeatView

EARLY_TRICKS = 4


@dataclass(frozen=True)
class Watched(Expert):
    """Counts its early leads beside a live nil, by whether they are low from an honour."""

    leads: Counter[bool] = field(default_factory=Counter)

    def play(self, view: SeatView, rng: Random) -> Card:
        card, partner = super().play(view, rng), partner_of(view.seat)
        early = not view.trick and len(view.played) < EARLY_TRICKS * len(SEATS)
        if early and view.bids[partner].nil and not view.tricks_won[partner]:
            self.leads[is_low_from_an_honour(view, card)] += 1
        return card


def is_low_from_an_honour(view: SeatView, card: Card) -> bool:
    """A 2 to 6 from a suit with a jack or better, which the partner is not known to be out of."""
    suit, plays = card[1], view.played
    void = any(
        play.seat == partner_of(view.seat) and plays[nth - nth % 4].card[1] == suit != play.card[1]
        for nth, play in enumerate(plays)
    )
    honour = any(rank + suit in (view.cards or ()) for rank in "JQKA")
    return card[0] in "23456" and honour and not void


def load_release(source: Path) -> Bot:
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


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--against", choices=["release", "expert"], default="release")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=4_000_000)
    options, expert = parser.parse_args(), Watched()
    if options.games < 1:
        parser.error("--games must be 1 or more")
    LEVELS["expert"] = replace(LEVELS["expert"], load=lambda: expert)
    if options.against == "release":
        try:
            release = load_release(release_source("f38f838"))
        except Skipped as missing:
            sys.exit(f"Cannot play: {missing}")
        LEVELS["release"] = Level(load=lambda: release)
    sides = parse_side("expert"), parse_side(options.against)
    match = Match(sides, options.games, options.seed, Rules())
    match.prepare()
    # Between equal sides a seed's second game would repeat its first.
    step = 2 if options.against == "expert" else 1
    numbers, played = tqdm(range(0, step * options.games, step), unit="game", mininterval=10), []
    # Ctrl-C reports the games so far. It sets a flag, since numba garbles a KeyboardInterrupt.
    stopped = Event()
    signal(SIGINT, lambda *_: stopped.set())
    for number in numbers:
        played.append(match.play_one(number))
        numbers.set_postfix(wins=sum(g.winner == g.teams[0] for g in played), refresh=False)
        if stopped.is_set():
            break
    print(as_text(summarise(match, played)))
    print(f"\nLow leads into a partner's nil: {expert.leads[True]} of {expert.leads.total()}.")


if __name__ == "__main__":
    main()
