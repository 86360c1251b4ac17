"""What the lessons of both networks share: dealing, scoring, and the gradient of one score."""

from typing import NamedTuple, cast

import numpy as np
from numba import njit
from numpy.random import Generator
from numpy.typing import NDArray

import games.bots.kernel.compiled  # noqa: F401  (lets compiled code call the kernel)
from games.bots.kernel import Function
from games.bots.kernel.bits import Cards, lowest
from games.bots.kernel.features import (
    Features,
)
from games.bots.kernel.network import (
    ROWS_PER_SLOT,
    VALUES,
    WEIGHT_STEP,
    Numbers,
    Weights,
)
from games.bots.kernel.outcome import totals_after
from games.bots.kernel.reading import bid_nil
from games.bots.kernel.scene import (
    SEAT_COUNT,
    Scene,
    legal_bids,
    partner_has_bid,
    partner_of,
)
from games.bots.kernel.setup import FREE, Setup, wins
from games.engine.rules import TRICKS_PER_HAND

#: A number for each weight, or for each hidden unit.
Slopes = NDArray[np.float32]

#: The share of bids that are Blind Nil, and what each card that it passes adds to that.
BLIND_BIDS, BLIND_BIDS_PER_CARD = 0.01, 0.07
#: A game with a score below this is given up, since one between beginners might never end.
GIVEN_UP = -250


def compiled(function: Function) -> Function:
    return cast(Function, njit(function, error_model="numpy", nogil=True))


class Lesson(NamedTuple):
    hands: int
    heat: float  # above 1, the policy is kept more varied than it will be in the end
    rule_bids: float  # the share of hands that the rules of thumb bid


@compiled
def blind_share(scene: Scene, hand: Cards) -> float:
    alone = not (partner_has_bid(scene) and bid_nil(scene, partner_of(scene.seat)))
    is_open = scene.setup.bidding == FREE and legal_bids(scene, hand)[0] and alone
    return is_open * (BLIND_BIDS + BLIND_BIDS_PER_CARD * scene.setup.blind_nil_pass)


@compiled
def next_setup(end: Scene, first: Setup) -> Setup:
    (one, one_bags), (other, other_bags) = totals_after(end, 0), totals_after(end, 1)
    over = wins(end.setup, one, other) or wins(end.setup, other, one)
    if over or min(one, other) < GIVEN_UP:
        return first
    return Setup(*first[:-3], end.setup.hands_left - 1, (one, other), (one_bags, other_bags))


@compiled
def deal(deck: Cards, hands: Numbers, rng: Generator) -> None:
    cards = np.zeros(SEAT_COUNT * TRICKS_PER_HAND, np.int64)
    for nth in range(len(cards)):
        place = int(rng.random() * (nth + 1))
        cards[nth] = cards[place]
        cards[place] = lowest(deck)
        deck ^= lowest(deck)
    hands.fill(0)
    for nth in range(len(cards)):
        hands[nth % SEAT_COUNT] |= cards[nth]


@compiled
def pick(rows: Numbers, used: int, slot: int, features: Features) -> int:
    for nth in range(len(features)):
        rows[used + nth] = (slot + nth) * ROWS_PER_SLOT + features[nth] % VALUES
    return used + len(features)


@compiled
def add_gradient(
    weights: Weights, gradient: Slopes, rows: Numbers, used: int, slope: float, hidden: Slopes
) -> None:
    hidden.fill(0)
    for nth in range(1, used):
        row = np.uint64(rows[nth])
        for unit in range(len(hidden)):
            hidden[unit] += np.float32(weights[row, unit])
    head, step = np.uint64(rows[0]), np.float32(slope * WEIGHT_STEP)
    for unit in range(len(hidden)):
        active = np.float32(hidden[unit] > 0)
        gradient[head, unit] += step * active * hidden[unit]
        hidden[unit] = step * active * np.float32(weights[head, unit])
    for nth in range(1, used):
        row = np.uint64(rows[nth])
        for unit in range(len(hidden)):
            gradient[row, unit] += hidden[unit]
