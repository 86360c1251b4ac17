"""Hands of self-play, and the gradient that each decision in them gives.

A decision's moves are played out on the true deal. One deal says little, but over millions the
luck cancels, and what is left is each move's worth to a player who sees only its own hand.
"""

from math import isnan, log
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from games.bots.kernel.bidding import choose_bid, estimate, nil_margin
from games.bots.kernel.bits import SIDE_SUITS, Cards, lowest, suit_of
from games.bots.kernel.features import (
    BID_TABLE,
    HEAD,
    MOVE,
    SITUATION,
    SUIT,
    bid_features,
    bid_situation,
    card_features,
    card_table,
    play_situation,
    side_suit_features,
    suit_features,
)
from games.bots.kernel.learned import (
    BY_RULE,
    MOST_MOVES,
    POINTS_PER_BID_SCORE,
    POINTS_PER_CARD_SCORE,
    Figures,
    Policy,
    best_scored,
    card_by_thumb,
    card_from,
    draw,
    new_policy,
    note_stakes,
    play_out,
    score_moves,
    to_chances,
)
from games.bots.kernel.network import (
    SLOTS_PER_TABLE,
    UNITS,
    Numbers,
    Weights,
)
from games.bots.kernel.outcome import totals_after, worth, worth_of_a_point
from games.bots.kernel.passing import choose_pass
from games.bots.kernel.scene import (
    BLIND_NIL,
    SEAT_COUNT,
    MoveCode,
    Scene,
    Tally,
    after_move,
    bidding,
    new_scene,
    one_for,
    partner_of,
    passing,
    tally,
)
from games.bots.kernel.setup import Setup
from games.bots.training.lessons import (
    Lesson,
    Slopes,
    add_gradient,
    blind_share,
    compiled,
    deal,
    next_setup,
    pick,
)

#: The share of seats that follow the rules of thumb, so that the policy suits other partners too.
RULE_SEATS = 0.12
#: A move that the policy makes less often than this is played out only now and then.
ALWAYS_TRIED = 0.2
#: Each move is studied as if made this much more often, so that one given up can be taken back.
BID_FLOOR, CARD_FLOOR = 0.02, 0.002


class Workbench(NamedTuple):
    """The hand being practised, and room to work in."""

    policy: Policy
    rollout: Policy
    hands: Numbers
    spare_hands: Numbers
    leads: Figures  # team 0's after each move, or NaN if it was not played out
    slopes: Figures


@compiled
def practise(
    weights: Weights, gradient: Slopes, first: Setup, setup: Setup, lesson: Lesson, rng: Generator
) -> Setup:
    """Play the lesson's hands from `setup` on, and add to `gradient` the way to win more games.

    Each new game starts from `first`. Gives the setup of the hand that comes next.
    """
    hands, leads, slopes = (
        np.zeros(SEAT_COUNT, np.int64),
        np.zeros(MOST_MOVES),
        np.zeros(MOST_MOVES),
    )
    rows, hidden = np.zeros(2 * SLOTS_PER_TABLE, np.int64), np.zeros(UNITS, np.float32)
    for _ in range(lesson.hands):
        policy = new_policy(weights)
        bench = Workbench(policy, new_policy(weights), hands, hands.copy(), leads, slopes)
        deal(setup.deck, hands, rng)
        scene = new_scene(setup, int(rng.random() * SEAT_COUNT))
        styles, rule_bids = 0, rng.random() < lesson.rule_bids
        for seat in range(SEAT_COUNT):
            styles += BY_RULE * (rng.random() < RULE_SEATS) * one_for(seat)
        lead = np.nan  # if everyone plays its likeliest move from here on
        while scene.out:
            seat, hand, bids = scene.seat, hands[scene.seat], bidding(scene)
            if passing(scene):
                move = choose_pass(scene, hand)
                hands[partner_of(seat)] ^= move
            elif tally(styles, seat) == BY_RULE or (bids and rule_bids):
                move = choose_bid(scene, hand) if bids else card_by_thumb(scene, hand)
            else:
                size = score_moves(policy, scene, hand)
                to_chances(policy, size, 1.0)
                _try_moves(bench, size, scene, styles, lead, rng)
                _find_slopes(bench, size, scene, lesson.heat)
                for nth in range(size):
                    if abs(bench.slopes[nth]) > 1e-3:
                        used = rows_of(policy, scene, hand, policy.moves[nth], rows)
                        add_gradient(weights, gradient, rows, used, bench.slopes[nth], hidden)
                drawn = draw(policy.scores, size, rng.random())
                move, lead = _move(policy, scene, drawn), bench.leads[drawn]
            if not bids:
                hands[seat] ^= move
            elif rng.random() < blind_share(scene, hand):
                move, lead = BLIND_NIL, np.nan
            scene = after_move(scene, move)
        setup = next_setup(scene, first)
    return setup


@compiled
def _move(policy: Policy, scene: Scene, nth: int) -> MoveCode:
    move = int(policy.moves[nth])
    return move if bidding(scene) else card_from(scene, move)


@compiled
def _attention(policy: Policy, scene: Scene, nth: int) -> float:
    return float(policy.scores[nth]) + (BID_FLOOR if bidding(scene) else CARD_FLOOR)


@compiled
def _try_moves(
    bench: Workbench, size: int, scene: Scene, styles: Tally, lead: float, rng: Generator
) -> None:
    """Play out some moves, and then the likeliest unless its `lead` is known already."""
    policy, hands = bench.policy, bench.spare_hands
    best, tried = best_scored(policy, size), False
    for step in range(1, size + 1):
        nth = (best + step) % size
        bench.leads[nth] = lead if nth == best else np.nan
        wanted = rng.random() * ALWAYS_TRIED < _attention(policy, scene, nth)
        if (tried and isnan(lead)) if nth == best else wanted:
            for seat in range(SEAT_COUNT):
                hands[seat] = bench.hands[seat]
            end = play_out(bench.rollout, scene, hands, _move(policy, scene, nth), styles)
            bench.leads[nth], tried = _lead(end), True


@compiled
def _lead(end: Scene) -> float:
    """Team 0's, in points of this hand."""
    lead = worth(end.setup, totals_after(end, 0), totals_after(end, 1))
    return lead / worth_of_a_point(end.setup)


@compiled
def _find_slopes(bench: Workbench, size: int, scene: Scene, heat: float) -> None:
    """The slope, by each move's score, of the team's points plus a bonus for varied play."""
    policy, slopes = bench.policy, bench.slopes
    best, sign = best_scored(policy, size), -1 if scene.seat & 1 else 1
    heat *= POINTS_PER_BID_SCORE if bidding(scene) else POINTS_PER_CARD_SCORE
    total, weight = 0.0, 0.0
    for nth in range(size):
        attention, gain = _attention(policy, scene, nth), bench.leads[nth] - bench.leads[best]
        # A move that is seldom played out counts for more when it is.
        gain = 0.0 if isnan(gain) else sign * gain / min(1.0, attention / ALWAYS_TRIED)
        slopes[nth] = gain - heat * log(policy.scores[nth] + 1e-30)
        total, weight = total + attention * slopes[nth], weight + attention
    # A game that is all but over teaches less, and its rare upsets would drown the rest.
    matters = min(1.0, worth_of_a_point(scene.setup))
    for nth in range(size):
        slopes[nth] = matters * _attention(policy, scene, nth) * (slopes[nth] - total / weight)


@compiled
def rows_of(policy: Policy, scene: Scene, hand: Cards, move: MoveCode, rows: Numbers) -> int:
    """Fill `rows` with the head's and then those that score `move`, and say how many there are."""
    if bidding(scene):
        used = pick(rows, 0, BID_TABLE + HEAD, (int(move == 0),))
        used = pick(rows, used, BID_TABLE + SITUATION, bid_situation(scene, hand))
        for suit in SIDE_SUITS:
            used = pick(rows, used, BID_TABLE + SUIT, side_suit_features(scene, hand, suit))
        tricks, margin = estimate(scene, hand), nil_margin(scene, hand, scene.setup.nil_pass)
        return pick(rows, used, BID_TABLE + MOVE, bid_features(scene, move, tricks, margin))
    table, suit = card_table(scene, hand), suit_of(lowest(move))
    used = pick(rows, 0, table + HEAD, (0,))
    note_stakes(policy, scene)
    used = pick(rows, used, table + SITUATION, play_situation(scene, hand, policy.stakes))
    used = pick(rows, used, table + SUIT, suit_features(scene, hand, suit))
    return pick(rows, used, table + MOVE, card_features(scene, hand, suit, move))
