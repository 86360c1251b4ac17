"""Rounds of self-play, each followed by a step of the weights (policy gradient, with Adam)."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.random import Generator

from games.bots.encoding import setup_for
from games.bots.kernel.features import HEAD
from games.bots.kernel.network import (
    ROWS_PER_SLOT,
    SLOTS_PER_TABLE,
    WEIGHT_STEP,
    Weights,
    blank_weights,
)
from games.bots.kernel.setup import Setup
from games.bots.training.practice import Lesson, practise
from games.engine.presets import PRESETS, choose_rules

#: The rules that are practised, each with its hands in a round.
TABLES: list[tuple[Mapping[str, Any], int]] = [
    ({}, 166),
    (PRESETS["quick"].options, 14),
    ({"bag_penalty": 0}, 4),
    ({"jokers": True}, 6),
    ({"deuces": True, "spades_any_time": True, "nil_tricks_help": True, "nil_points": 50}, 8),
    (PRESETS["jjdd"].options, 18),
    (PRESETS["whiz"].options, 14),
    (PRESETS["mirror"].options, 12),
    (PRESETS["suicide"].options, 18),
    ({"nil_pass": 2, "blind_nil_pass": 2}, 10),
]
LEARNING_RATE = 0.009
#: Each step shrinks the weights by this share of the learning rate, so that noise dies away.
DECAY = 0.02
FIRST_HEAT = 3.0
LARGEST_WEIGHT = 127 * WEIGHT_STEP


def fit(rounds: int, seed: int) -> Iterator[Weights]:
    """The weights after each round. The same array is changed in place."""
    rng = np.random.default_rng(seed)
    tables = [(setup_for(choose_rules(options)), hands) for options, hands in TABLES]
    setups = [first for first, _ in tables]
    weights, gradient = blank_weights(), blank_weights()
    live = _rows_in_use(tables, rng)
    heads = live // ROWS_PER_SLOT % SLOTS_PER_TABLE == HEAD
    values = rng.normal(0, np.where(heads, 0.2, 0.06)[:, None], weights[live].shape)
    values = values.astype(np.float32)
    mean, square = np.zeros_like(values), np.zeros_like(values)
    for done in range(1, rounds + 1):
        progress = done / rounds
        heat = 1 + (FIRST_HEAT - 1) * max(0.0, 1 - progress / 0.7) ** 2
        # Bids are learned once the play is good enough to judge them, or Nil would be given up.
        rule_bids = 1.0 if progress < 0.04 else 0.1
        weights[live], gradient[live] = values, 0
        setups = [
            practise(weights, gradient, first, setup, Lesson(hands, heat, rule_bids), rng)
            for (first, hands), setup in zip(tables, setups, strict=True)
        ]
        slope = gradient[live]
        mean += 0.1 * (slope - mean)
        square += max(0.002, 1 / done) * (slope * slope - square)
        rate = LEARNING_RATE * min(1.0, 1.5 * (1 - progress) + 0.01)
        # The 1 keeps a row that is hardly ever picked from taking full steps on noise.
        values += rate * (mean / (np.sqrt(square) + 1) - DECAY * values)
        np.clip(values, -LARGEST_WEIGHT, LARGEST_WEIGHT, out=values)
        yield weights


def _rows_in_use(tables: list[tuple[Setup, int]], rng: Generator) -> Any:
    """The rows that some move picks in a trial. The rest stay 0, and take no room in the file."""
    weights, gradient = blank_weights(), blank_weights()
    weights[:] = rng.normal(0, 0.05, weights.shape)
    for setup, hands in tables:
        for rule_bids in (0.0, 1.0):
            practise(weights, gradient, setup, setup, Lesson(40 * hands, 1.0, rule_bids), rng)
    return np.flatnonzero(gradient.any(axis=1))
