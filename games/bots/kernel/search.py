"""Comparing moves by playing the hand out on many guessed deals."""

from math import inf, sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from games.bots.kernel import compilable, uncounted
from games.bots.kernel.bits import Cards, count
from games.bots.kernel.evidence import Evidence, gather
from games.bots.kernel.guessing import new_dealer
from games.bots.kernel.habits import read_habits
from games.bots.kernel.learned import (
    POINTS_PER_BID_SCORE,
    POINTS_PER_CARD_SCORE,
    THINKS,
    Figures,
    Policy,
    best_scored,
    new_policy,
    play_out,
    score_moves,
)
from games.bots.kernel.network import Numbers, Weights
from games.bots.kernel.outcome import (
    bags_taken,
    lead_in_points,
    totals_after,
    win_chance,
    worth,
    worth_of_a_point,
)
from games.bots.kernel.reading import contract, need, nil_stake, on_nil
from games.bots.kernel.sampling import new_sieve, next_deal
from games.bots.kernel.scene import (
    SEAT_COUNT,
    Scene,
    Tally,
    bidding,
    left_of,
    partner_of,
    passing,
    right_of,
)
from games.bots.kernel.setup import SUICIDE, Setup, points_if_made
from games.engine.scoring import POINTS_PER_TRICK

BATCH = 16
#: The figures are summed apart for each run of this many deals.
DEALS_PER_RUN = 4 * BATCH
#: A step is the work of a card by the rules of thumb. A card by the policy takes this many.
LEARNED_STEPS = 4
#: The steps to guess who holds a card, and to read back a move.
DEALT_STEPS, READ_STEPS = 9, 6
#: No move is dropped until this share of the budget is spent, lest a rare disaster go unseen.
FIRST_LOOK = 0.15
#: A move is dropped once the rest of the budget could not, within this many standard errors,
#: put it `MIN_GAIN` ahead of the best.
CONFIDENCE = 1.5
MIN_GAIN = 0.2
#: The policy's opinion never puts a move more than this many units of score behind the best.
WORST_SCORE = -10.0
#: Real opponents defend better than imagined ones. So when bidding, a nil made in a play-out, or
#: a contract made with nothing to spare, is counted as failed this share of the time.
NIL_DOUBT = 0.06
CONTRACT_DOUBT = 0.03
#: The columns of a move's figures. `NIL_MADE` is the first of four, one for each seat.
POINTS, WON, CONTRACT_MADE, THEY_ARE_SET, BAGS, THEIR_BAGS, NIL_MADE = range(7)
COLUMNS = NIL_MADE + SEAT_COUNT


class Plan(NamedTuple):
    steps: int  # the budget: moves played out or read back, summed over the deals
    trust: int  # the policy's opinion of a move counts as much as this many deals
    guesses: int  # for each deal that is played out: see `sampling`
    deals: int  # if not 0, measure every move on this many deals instead of racing them
    game: Setup  # for the figures, since the hand may be played as if the game had no end


class Race(NamedTuple):
    """Running sums for each move, over the deals that it has been tried on, in points."""

    running: Numbers
    trust: float
    point: float  # see `worth_of_a_point`
    opinions: Figures  # what the policy expects of each, in points behind the best
    handicaps: Figures  # what each must gain on the others to be chosen
    totals: Figures
    squared_gaps: Figures  # [one, other]
    figures: Figures  # [run, move, column]
    results: Figures  # on the latest deal


def search(
    weights: Weights,
    guessing: Weights,
    opening: Scene,
    history: Numbers,
    last_hand: tuple[Scene, Numbers],
    sheet_fits: Figures,
    hand: Cards,
    moves: Numbers,
    handicaps: Figures,
    plan: Plan,
    rng: Generator,
) -> tuple[int, Figures]:
    """The index of the best of `moves`, and their summed figures if `plan.deals` is set.

    Each run of deals has its own figures, which shows how much of a gap is luck.
    `moves[0]` is the rule's choice, and `history` is the hand so far. `last_hand` is the opening
    and the moves of the one before, and `sheet_fits` are as for `read_habits`.
    """
    policy, size = new_policy(weights), len(moves)
    known, leanings = read_habits(policy, last_hand[0], last_hand[1], sheet_fits)
    evidence = gather(opening, history, hand, known)
    for seat in range(SEAT_COUNT):
        policy.leanings[seat] = leanings[seat] * (seat != evidence.scene.seat)
    race = Race(
        np.zeros(size, np.int64),
        _trust(evidence, policy, plan.trust),
        worth_of_a_point(opening.setup),
        _opinions(policy, evidence.scene, hand, moves),
        handicaps,
        np.zeros(size),
        np.zeros((size, size)),
        np.zeros((plan.deals // DEALS_PER_RUN, size, COLUMNS)),
        np.zeros(size),
    )
    race.running.fill(1)
    best = int(np.argmax(race.opinions - handicaps))
    if not (plan.deals or plan.steps):
        return best, race.figures
    dealer, sieve = new_dealer(guessing, evidence, policy.leanings), new_sieve(plan.guesses)
    deal, hands = np.zeros(SEAT_COUNT, np.int64), np.zeros(SEAT_COUNT, np.int64)
    deals, steps, running = 0, 0, size
    while deals < plan.deals if plan.deals else steps < plan.steps and running > 1:
        for _ in range(BATCH):
            styles = next_deal(dealer, sieve, evidence, policy, deal, rng)
            _try_moves(evidence.scene, policy, deal, hands, styles, moves, race, plan, deals)
            deals += 1
            steps += _steps(evidence, plan.guesses, running, styles)
        best = _leader(race, deals)
        if not plan.deals and FIRST_LOOK * plan.steps < steps < plan.steps:
            running -= _drop_worse_moves(race, best, deals, deals * plan.steps / steps)
    return best, race.figures


@compilable
def _trust(evidence: Evidence, policy: Policy, trust: int) -> float:
    """The policy learned among its own kind, so it is trusted less beside any other."""
    seat, styles = evidence.scene.seat, evidence.styles
    partner = partner_of(seat)
    alike = styles[left_of(seat), THINKS] + styles[partner, THINKS]
    alike += styles[right_of(seat), THINKS]
    leaning = abs(policy.leanings[partner])
    return float(trust * (1 + alike) / SEAT_COUNT / (1 + leaning))


@compilable
def _opinions(policy: Policy, scene: Scene, hand: Cards, moves: Numbers) -> Figures:
    opinions = np.zeros(len(moves))
    if passing(scene) or not hand:
        opinions[0] = 1  # the policy has no view, so the rule's choice starts a point ahead
        return opinions
    size, bids = score_moves(policy, scene, hand), bidding(scene)
    best = policy.scores[best_scored(policy, size)]
    for move in range(len(moves)):
        score = WORST_SCORE
        for nth in range(size):
            if policy.moves[nth] == moves[move] if bids else policy.moves[nth] & moves[move] != 0:
                score = max(score, policy.scores[nth] - best)
        opinions[move] = score * (POINTS_PER_BID_SCORE if bids else POINTS_PER_CARD_SCORE)
    return opinions


@compilable
def _steps(evidence: Evidence, guesses: int, running: int, styles: Tally) -> int:
    """The work of one deal: guessing it, reading back the moves so far, and playing it out."""
    scene = evidence.scene
    bids = SEAT_COUNT - scene.auction.made
    # Each style but thinking has one bit, and is as quick as the rules of thumb.
    a_trick = LEARNED_STEPS * SEAT_COUNT - (LEARNED_STEPS - 1) * count(styles)
    played_out = a_trick * (count(scene.out) + 2 * bids) // SEAT_COUNT
    if bids or passing(scene):
        played_out += scene.setup.nil_pass * (2 * bids + 4)
    guess = DEALT_STEPS * count(scene.out & ~evidence.hand)
    guess += READ_STEPS * (len(evidence.turns) + scene.auction.made) * (guesses > 1)
    return running * played_out + guesses * guess


@compilable
def _try_moves(
    scene: Scene,
    policy: Policy,
    deal: Numbers,
    hands: Numbers,
    styles: Tally,
    moves: Numbers,
    race: Race,
    plan: Plan,
    deals: int,
) -> None:
    """Try every running move on the same deal, so that luck cancels out of the gaps."""
    for move in range(len(moves)):
        if race.running[move]:
            for seat in range(SEAT_COUNT):
                hands[seat] = deal[seat]
            end = play_out(policy, scene, hands, moves[move], styles)
            race.results[move] = _result(scene, end) / race.point
            if plan.deals:
                _add_figures(race.figures[deals // DEALS_PER_RUN], move, scene, end, plan.game)
    _record(race)


@compilable
def _add_figures(figures: Figures, move: int, start: Scene, end: Scene, setup: Setup) -> None:
    seat = start.seat
    us, them = seat & 1, left_of(seat) & 1
    (score, bags), theirs = totals_after(end, us), totals_after(end, them)
    doubt, loss = _doubt(end, seat) if bidding(start) else (0.0, 0)
    before = lead_in_points(
        setup, (setup.scores[us], setup.bags[us]), (setup.scores[them], setup.bags[them])
    )
    figures[move, POINTS] += lead_in_points(setup, (score, bags), theirs) - doubt * loss - before
    figures[move, WON] += (1 - doubt) * win_chance(setup, (score, bags), theirs)
    figures[move, WON] += doubt * win_chance(setup, (score - loss, bags), theirs)
    figures[move, CONTRACT_MADE] += (need(end, seat) <= 0) * (1 if on_nil(end, seat) else 1 - doubt)
    figures[move, THEY_ARE_SET] += need(end, them) > 0
    figures[move, BAGS] += bags_taken(end, us)
    figures[move, THEIR_BAGS] += bags_taken(end, them)
    for each in range(SEAT_COUNT):
        figures[move, NIL_MADE + each] += on_nil(end, each) * (1 - doubt if each == seat else 1)


@compilable
def _result(start: Scene, end: Scene) -> float:
    seat = start.seat
    (score, bags), theirs = totals_after(end, seat & 1), totals_after(end, left_of(seat) & 1)
    doubt, loss = _doubt(end, seat) if bidding(start) else (0.0, 0)
    result = worth(end.setup, (score, bags), theirs)
    if doubt:
        result += doubt * (worth(end.setup, (score - loss, bags), theirs) - result)
    return result


@compilable
def _doubt(end: Scene, seat: int) -> tuple[float, int]:
    """How much to distrust the success of `seat`'s bid, and the points that failure would cost."""
    # In Suicide the team has a nil whichever partner bids it.
    if on_nil(end, seat) and end.setup.bidding != SUICIDE:
        return NIL_DOUBT, 2 * nil_stake(end, seat)
    if need(end, seat) == 0:
        tricks = contract(end, seat)
        return CONTRACT_DOUBT, points_if_made(end.setup, tricks) + POINTS_PER_TRICK * tricks
    return 0.0, 0


@uncounted
def _record(race: Race) -> None:
    results = race.results
    for one in range(len(results)):
        if race.running[one]:
            race.totals[one] += results[one]
            for other in range(len(results)):
                race.squared_gaps[one, other] += (results[one] - results[other]) ** 2


@uncounted
def _standing(race: Race, move: int, deals: int) -> float:
    """The move's mean result, drawn toward the policy's opinion."""
    mean = (race.totals[move] + race.trust * race.opinions[move]) / (deals + race.trust)
    return float(mean - race.handicaps[move])


@uncounted
def _gap(race: Race, one: int, other: int, deals: int, in_all: float) -> tuple[float, float]:
    """How much better `one` stands than `other`, and how far that may move by `in_all` deals."""
    mean = (race.totals[one] - race.totals[other]) / deals
    variance = max(0, race.squared_gaps[one, other] / deals - mean**2)
    gap = _standing(race, one, deals) - _standing(race, other, deals)
    return gap, sqrt(variance / (deals + race.trust) - variance / (in_all + race.trust))


@uncounted
def _leader(race: Race, deals: int) -> int:
    best, most = 0, -inf
    for move in range(len(race.running)):
        if race.running[move] and _standing(race, move, deals) > most:
            best, most = move, _standing(race, move, deals)
    return best


@compilable
def _drop_worse_moves(race: Race, best: int, deals: int, in_all: float) -> int:
    dropped = 0
    for move in range(len(race.running)):
        if race.running[move] and move != best:
            gap, error = _gap(race, move, best, deals, in_all)
            if gap + CONFIDENCE * error < MIN_GAIN:
                race.running[move] = 0
                dropped += 1
    return dropped
