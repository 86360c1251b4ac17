"""Sifting the guessed deals by how well they explain each seat's moves (rejection sampling).

The network's guesses are quick but rough. Each is kept or not by how much likelier the moves were
with those hands than the network took them to be.
"""

from math import exp
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from games.bots.kernel import compilable, outlined
from games.bots.kernel.bits import Cards
from games.bots.kernel.evidence import Evidence, bid_likelihood, likelihood
from games.bots.kernel.guessing import Dealer, guess_deal
from games.bots.kernel.learned import BY_RULE, NOVICE, STYLES, THINKS, Figures, Policy, draw
from games.bots.kernel.network import Numbers
from games.bots.kernel.scene import SEAT_COUNT, Tally, one_for

#: How quickly the bar moves to where the wanted share of guesses is kept.
ADJUSTMENT = 0.4
#: How many of a seat's hands have their fits remembered. Late in a hand the same few recur.
REMEMBERED = 251


class Sieve(NamedTuple):
    guesses: int  # for each deal that is kept, on average
    bar: Figures  # the one weight from which a guess is sure to be kept, or 0 before the first
    hands: Numbers  # [seat, place]
    fits: Figures  # [seat, place, style], of those hands


@compilable
def new_sieve(guesses: int) -> Sieve:
    places = REMEMBERED if guesses > 1 else 0
    hands, fits = np.full((SEAT_COUNT, places), -1), np.empty((SEAT_COUNT, places, STYLES))
    return Sieve(guesses, np.zeros(1), hands, fits)


@outlined
def next_deal(
    dealer: Dealer, sieve: Sieve, evidence: Evidence, policy: Policy, hands: Numbers, rng: Generator
) -> Tally:
    """Fill `hands` with a guess that is kept, and give the style that each seat has with it."""
    kept, styles = False, 0
    while not kept:
        weight, styles = 1 / guess_deal(dealer, evidence, hands, rng), 0
        for seat in range(SEAT_COUNT):
            if seat != evidence.scene.seat:
                fits = _fits(sieve, evidence, policy, seat, hands[seat])
                fit = fits[THINKS] + fits[BY_RULE] + fits[NOVICE]
                styles += draw(fits, STYLES, rng.random() * fit) * one_for(seat)
                weight *= fit
        bar = sieve.bar[0] or weight * sieve.guesses
        kept = sieve.guesses == 1 or weight > rng.random() * bar
        sieve.bar[0] = bar * exp(ADJUSTMENT * (kept - 1 / sieve.guesses))
    return styles


@compilable
def _fits(sieve: Sieve, evidence: Evidence, policy: Policy, seat: int, hand: Cards) -> Figures:
    """By style. If every guess is kept, the hand is not read at all."""
    fits: Figures = evidence.styles[seat]
    if sieve.guesses > 1:
        place = hand % REMEMBERED
        fits = sieve.fits[seat, place]
        if sieve.hands[seat, place] != hand:
            sieve.hands[seat, place] = hand
            of_bid = bid_likelihood(evidence, policy, seat, hand)
            fits[THINKS], fits[BY_RULE], fits[NOVICE] = likelihood(
                evidence, policy, seat, hand, of_bid
            )
    return fits
