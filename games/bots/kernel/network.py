"""The arithmetic of a small neural network with one hidden layer, whose inputs are categories.

A feature is a number below `VALUES`, and picks one row of weights from its slot. The hidden layer
is the sum of the rows picked. `intrinsics` compiles this arithmetic to vector instructions.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

#: One row for each value of each slot, in multiples of `WEIGHT_STEP`. A row fills one cache line.
Weights = NDArray[np.int8]
#: A number for each hidden unit.
Layer = NDArray[np.int16]
Numbers = NDArray[np.int64]

UNITS = 64
VALUES = 64
#: Odd, so that the first rows of the slots do not compete for the same lines of the cache.
ROWS_PER_SLOT = VALUES + 3
SLOTS_PER_TABLE = 32
TABLES = 13
ROWS = TABLES * SLOTS_PER_TABLE * ROWS_PER_SLOT
WEIGHT_STEP = 1 / 48
WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
GUESSING_FILE = Path(__file__).with_name("guessing.npz")
CACHE_LINE = 64


def sum_rows(weights: Weights, slot: int, features: tuple[int, ...]) -> Layer:
    """The rows that `features` pick, the first from `slot` and each other from the next."""
    rows = [(slot + nth) * ROWS_PER_SLOT + value % VALUES for nth, value in enumerate(features)]
    total: Layer = weights[rows].sum(axis=0, dtype=np.int16)
    return total


def keep(layers: Layer, row: int, layer: Layer) -> None:
    layers[row] = layer


def recall(layers: Layer, row: int) -> Layer:
    layer: Layer = layers[row]
    return layer


def output(hidden: Layer, head: Layer) -> float:
    return int(np.maximum(hidden, 0).astype(np.int32) @ head) * WEIGHT_STEP**2


def blank_weights() -> Weights:
    """Zeros that start on a cache line, since a row that straddles one is slower to read."""
    room = np.zeros(ROWS * UNITS + CACHE_LINE, np.int8)
    start = -room.ctypes.data % CACHE_LINE
    return room[start : start + ROWS * UNITS].reshape(ROWS, UNITS)


@cache
def load_weights(file: Path = WEIGHTS_FILE) -> Weights:
    weights = blank_weights()
    with np.load(file) as stored:
        weights[:] = stored["steps"]
    return weights


def save_weights(weights: Weights, file: Path) -> None:
    np.savez_compressed(file, steps=weights)
