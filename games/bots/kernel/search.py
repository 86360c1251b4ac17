"""Comparing moves by playing the hand out on many guessed deals."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from games.bots.kernel import compilable
from games.bots.kernel.bidding import choose_bid
from games.bots.kernel.bits import Cards, count
from games.bots.kernel.outcome import WIN, Standing, lead_in_points, standing_after, worth
from games.bots.kernel.policy import choose_card
from games.bots.kernel.reading import contract, contract_wins_game, need, nil_stake, on_nil
from games.bots.kernel.sampling import Evidence, Numbers, deal_unseen, gather, stir
from games.bots.kernel.table import (
    LOOK,
    SEAT_COUNT,
    Game,
    Move,
    Table,
    after_bid,
    after_card,
    bidding,
    left_of,
)
from games.engine.scoring import POINTS_PER_TRICK

Figures = NDArray[np.float64]

#: Each batch of deals starts afresh, since swaps alone cannot reach every deal.
BATCH = 64
SWAPS_TO_SETTLE = 50
SWAPS_BETWEEN_DEALS = 6
#: A move leaves the race once it is this many standard errors short of mattering.
CONFIDENCE = 2.5
TOO_LITTLE_TO_MATTER = 0.1
#: The rule's own move stands unless another beats it by this many standard errors.
LOYALTY = 0.5
#: Real opponents defend better than imagined ones. So when bidding, a nil made in a play-out, or
#: a contract made with nothing to spare, is counted as failed this share of the time.
NIL_DOUBT = 0.2
CONTRACT_DOUBT = 0.17
#: When the contract would win the game, no prize such as a broken nil is worth a risk to it.
WIN_LET_SLIP = 5 * WIN


class Plan(NamedTuple):
    steps: int  # the budget: moves played out or read back, summed over the deals
    in_points: bool  # measure every move to the end in points, instead of racing them to win


class Race(NamedTuple):
    """Running sums for each move, over the deals that it has been tried on."""

    running: Numbers
    totals: Figures
    squared_gaps: Figures  # [one, other]


def search(
    opening: Table, history: Numbers, hand: Cards, moves: Numbers, plan: Plan, rng: Generator
) -> tuple[int, Figures]:
    """The index of the best of `moves`, and the mean result of each that ran to the end.

    `moves[0]` is the rule's choice, and `history` is the hand so far.
    """
    evidence, size = gather(opening, history, hand), len(moves)
    race = Race(np.zeros(size, np.int64), np.zeros(size), np.zeros((size, size)))
    race.running.fill(1)
    deals, steps, running, best = 0, 0, size, 0
    while steps < plan.steps and running > 1:
        _run_batch(evidence, moves, race, plan.in_points, rng)
        deals += BATCH
        steps += _batch_steps(evidence, running)
        best = _leader(race, deals)
        if not plan.in_points and deals > BATCH:
            running -= _drop_stragglers(race, best, deals)
    for move in range(size):
        race.totals[move] /= max(1, deals)
    return best, race.totals


@compilable
def _batch_steps(evidence: Evidence, running: int) -> int:
    """A swap reads back the moves of two seats, and a bid is as much work as several cards."""
    swaps = SWAPS_TO_SETTLE + BATCH * SWAPS_BETWEEN_DEALS
    played_out = count(evidence.table.out) + 3 * (SEAT_COUNT - evidence.table.auction.made) + 2
    return BATCH * running * played_out + swaps * (len(evidence.turns) // 3 + 5)


@compilable
def _run_batch(
    evidence: Evidence, moves: Numbers, race: Race, in_points: bool, rng: Generator
) -> None:
    """Try every running move on the same deals, so that luck cancels out of the gaps."""
    deal, hands = np.zeros(SEAT_COUNT, np.int64), np.zeros(SEAT_COUNT, np.int64)
    fits, results = np.zeros(SEAT_COUNT), np.zeros(len(moves))
    deal_unseen(evidence, deal, rng)
    for number in range(BATCH):
        stir(evidence, deal, fits, SWAPS_BETWEEN_DEALS if number else SWAPS_TO_SETTLE, rng)
        for move in range(len(moves)):
            if race.running[move]:
                for seat in range(SEAT_COUNT):
                    hands[seat] = deal[seat]
                end = play_out(evidence.table, hands, moves[move])
                results[move] = _result(evidence.table, end, in_points)
        _record(race, results)


@compilable
def play_out(table: Table, hands: Numbers, move: Move) -> Table:
    """Make `move`, then finish the hand by the rules of thumb. It empties `hands`."""
    if bidding(table):
        if move != LOOK:
            table = after_bid(table, move)
        while bidding(table):
            table = after_bid(table, choose_bid(table, hands[table.seat]))
    else:
        hands[table.seat] ^= move
        table = after_card(table, move)
    while table.out:
        card = choose_card(table, hands[table.seat])
        hands[table.seat] ^= card
        table = after_card(table, card)
    return table


@compilable
def _result(start: Table, end: Table, in_points: bool) -> float:
    seat = start.seat
    (score, bags), theirs = standing_after(end, seat & 1), standing_after(end, left_of(seat) & 1)
    doubt, stake = _doubt(end, seat) if bidding(start) else (0.0, 0)
    result = _measure(end.game, (score, bags), theirs, in_points)
    if doubt:
        failed = _measure(end.game, (score - 2 * stake, bags), theirs, in_points)
        result += doubt * (failed - result)
    won = score >= end.game.target and score > theirs[0]
    if not (won or in_points or bidding(start)) and contract_wins_game(start):
        result -= WIN_LET_SLIP
    return result


@compilable
def _doubt(end: Table, seat: int) -> tuple[float, int]:
    """How much to distrust the success of `seat`'s bid, and the points that it put at stake."""
    if on_nil(end, seat):
        return NIL_DOUBT, nil_stake(end, seat)
    if need(end, seat) == 0:
        return CONTRACT_DOUBT, POINTS_PER_TRICK * contract(end, seat)
    return 0.0, 0


@compilable
def _measure(game: Game, ours: Standing, theirs: Standing, in_points: bool) -> float:
    return lead_in_points(game, ours, theirs) if in_points else worth(game, ours, theirs)


@compilable
def _record(race: Race, results: Figures) -> None:
    for one in range(len(results)):
        if race.running[one]:
            race.totals[one] += results[one]
            for other in range(len(results)):
                race.squared_gaps[one, other] += (results[one] - results[other]) ** 2


@compilable
def _gap(race: Race, one: int, other: int, deals: int) -> tuple[float, float]:
    """How much better `one` has done than `other` on average, and the standard error of that."""
    gap = (race.totals[one] - race.totals[other]) / deals
    return gap, sqrt(max(0, race.squared_gaps[one, other] / deals - gap**2) / deals)


@compilable
def _leader(race: Race, deals: int) -> int:
    best = -1
    for move in range(len(race.running)):
        if race.running[move] and (best < 0 or race.totals[move] > race.totals[best]):
            best = move
    if race.running[0]:
        gap, error = _gap(race, best, 0, deals)
        if gap <= LOYALTY * error + 1e-6:
            return 0
    return best


@compilable
def _drop_stragglers(race: Race, best: int, deals: int) -> int:
    dropped = 0
    for move in range(len(race.running)):
        if race.running[move] and move != best:
            gap, error = _gap(race, move, best, deals)
            if gap + CONFIDENCE * error < TOO_LITTLE_TO_MATTER:
                race.running[move] = 0
                dropped += 1
    return dropped
