"""Rounds of self-play, each followed by a step of one network's weights (with Adam)."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.random import Generator

from games.bots.encoding import setup_for
from games.bots.kernel.features import HEAD
from games.bots.kernel.network import (
    GUESSING_FILE,
    ROWS,
    ROWS_PER_SLOT,
    SLOTS_PER_TABLE,
    UNITS,
    WEIGHT_STEP,
    WEIGHTS_FILE,
    Numbers,
    Weights,
    blank_weights,
    load_weights,
)
from games.bots.kernel.setup import Setup
from games.bots.training.lessons import Lesson, Slopes
from games.bots.training.practice import practise
from games.bots.training.watching import watch
from games.engine.presets import PRESETS, choose_rules

#: The rules that are practised, each with its hands in one part of a round.
TABLES: list[tuple[Mapping[str, Any], int]] = [
    ({}, 170),
    (PRESETS["quick"].options, 14),
    ({"bag_penalty": 0}, 4),
    ({"jokers": True}, 6),
    ({"deuces": True, "spades_any_time": True, "nil_tricks_help": True, "nil_points": 50}, 6),
    (PRESETS["jjdd"].options, 14),
    (PRESETS["whiz"].options, 10),
    (PRESETS["mirror"].options, 10),
    (PRESETS["suicide"].options, 14),
    ({"nil_pass": 2, "blind_nil_pass": 2}, 8),
    ({"blind_nil_pass": 2}, 10),
    ({"nil_pass": 4, "blind_nil_pass": 4}, 4),
]
#: A round has this many parts, each on a thread. It is fixed, so that the cores change no result.
PARTS = 2
FIRST_HEAT = 3.0
#: A run from trained weights skips this share of the schedule, which is meant for a blank start.
HEAD_START = 0.55
LARGEST_WEIGHT = 127 * WEIGHT_STEP
_FIRSTS = [setup_for(choose_rules(options)) for options, _ in TABLES]


class Course(NamedTuple):
    """How one network is trained."""

    file: Path
    teach: Callable[[Weights, Slopes, Setup, Setup, Lesson, Generator], Setup]
    rounds: int  # that are enough from a blank start
    rate: float
    decay: float  # each step shrinks the weights by this share of the rate, so that noise dies away


COURSES = {
    "policy": Course(WEIGHTS_FILE, practise, 28_000, 0.007, 0.015),
    "guessing": Course(GUESSING_FILE, partial(watch, load_weights()), 6_000, 0.02, 0.005),
}


@dataclass
class Training:
    """All that the next round depends on, so that a run can stop and go on exactly."""

    rounds: int
    seed: int
    is_refining: bool  # it began from trained weights
    done: int
    live: Numbers  # the rows of weights that are in use
    values: Slopes  # of those rows, before rounding
    mean: Slopes
    square: Slopes
    games: Numbers  # [part, table]: the hands left, both scores and both bag counts
    network: str = "policy"

    @classmethod
    def start(cls, network: str, rounds: int, seed: int, trained: Weights | None = None) -> Self:
        rng = np.random.default_rng(seed)
        live = _rows_in_use(network, rng)
        heads = live // ROWS_PER_SLOT % SLOTS_PER_TABLE == HEAD
        spread = np.where(heads, 0.15, 0.06)[:, None]
        values = rng.normal(0, spread, (len(live), UNITS)).astype(np.float32)
        if trained is not None:
            live = np.union1d(live, np.flatnonzero(trained.any(axis=1)))
            values = trained[live] * np.float32(WEIGHT_STEP)
        games = np.array([[(first.hands_left, 0, 0, 0, 0) for first in _FIRSTS]] * PARTS)
        is_refining = trained is not None
        return cls(
            rounds, seed, is_refining, 0, live, values, 0 * values, 0 * values, games, network
        )

    @classmethod
    def load(cls, file: Path) -> Self:
        with np.load(file) as stored:
            fields: dict[str, Any] = dict(stored)
        return cls(**{name: each if each.ndim else each.item() for name, each in fields.items()})

    def save(self, file: Path) -> None:
        """A run that is killed meanwhile keeps the file that it had."""
        unfinished = file.with_suffix(".part")
        with unfinished.open("wb") as out:
            np.savez(out, **vars(self))
        unfinished.replace(file)

    def weights(self, into: Weights) -> Weights:
        into[self.live] = np.rint(self.values / WEIGHT_STEP).astype(np.int8)
        return into

    def run(self) -> Iterator[int]:
        """Play the rounds that are left, and give the number of each once it is done."""
        weights, gradients = blank_weights(), np.zeros((PARTS, ROWS, UNITS), np.float32)
        with ThreadPoolExecutor(PARTS) as pool:
            while self.done < self.rounds:
                self.done += 1
                self.weights(weights)
                slopes = pool.map(self._play, range(PARTS), [weights] * PARTS, gradients)
                self._step(sum(slopes, np.zeros_like(self.values)))
                yield self.done

    @property
    def _progress(self) -> float:
        skipped = HEAD_START * self.is_refining
        return skipped + (1 - skipped) * self.done / self.rounds

    def _play(self, part: int, weights: Weights, gradient: Slopes) -> Slopes:
        rng, progress = np.random.default_rng([self.seed, self.done, part]), self._progress
        heat = 1 + (FIRST_HEAT - 1) * max(0.0, 1 - progress / 0.6) ** 2
        # Bids are learned once the play is good enough to judge them, or Nil would be given up.
        rule_bids = 1.0 if progress < 0.03 else 0.1
        gradient[self.live] = 0
        for game, first, (_, hands) in zip(self.games[part], _FIRSTS, TABLES, strict=True):
            left, one, other, one_bags, other_bags = game.tolist()
            setup = first._replace(
                hands_left=left, scores=(one, other), bags=(one_bags, other_bags)
            )
            setup = COURSES[self.network].teach(
                weights, gradient, first, setup, Lesson(hands, heat, rule_bids), rng
            )
            game[:] = (setup.hands_left, *setup.scores, *setup.bags)
        return gradient[self.live]

    def _step(self, slope: Slopes) -> None:
        self.mean += 0.1 * (slope - self.mean)
        self.square += max(0.002, 1 / self.done) * (slope * slope - self.square)
        course = COURSES[self.network]
        rate = course.rate * min(1.0, 1.2 * (1 - self._progress) + 0.005)
        # The 1 keeps a row that is hardly ever picked from taking full steps on noise.
        self.values += rate * (self.mean / (np.sqrt(self.square) + 1) - course.decay * self.values)
        np.clip(self.values, -LARGEST_WEIGHT, LARGEST_WEIGHT, out=self.values)


def _rows_in_use(network: str, rng: Generator) -> Numbers:
    """The rows that some move picks in a trial. The rest stay 0, and take no room in the file."""
    weights, gradient = blank_weights(), np.zeros((ROWS, UNITS), np.float32)
    weights[:] = rng.integers(-4, 5, weights.shape)
    for setup, (_, hands) in zip(_FIRSTS, TABLES, strict=True):
        for rule_bids in (0.0, 1.0):
            COURSES[network].teach(
                weights, gradient, setup, setup, Lesson(40 * hands, 1.0, rule_bids), rng
            )
    return np.flatnonzero(gradient.any(axis=1))
