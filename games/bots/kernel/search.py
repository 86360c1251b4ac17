"""Comparing moves by playing the hand out on many guessed deals."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from games.bots.kernel import compilable
from games.bots.kernel.bidding import choose_bid
from games.bots.kernel.bits import Cards, count
from games.bots.kernel.board import (
    LOOK,
    SEAT_COUNT,
    Board,
    MoveCode,
    after_bid,
    after_card,
    after_pass,
    bidding,
    left_of,
    partner_of,
    passing,
)
from games.bots.kernel.evidence import Evidence, Numbers, gather
from games.bots.kernel.outcome import (
    WIN,
    Totals,
    bags_taken,
    lead_in_points,
    totals_after,
    win_chance,
    worth,
)
from games.bots.kernel.passing import choose_pass
from games.bots.kernel.policy import choose_card
from games.bots.kernel.reading import contract, contract_wins_game, need, nil_stake, on_nil
from games.bots.kernel.sampling import deal_unseen, swap_cards
from games.bots.kernel.setup import SUICIDE, Setup, points_if_made, wins
from games.engine.scoring import POINTS_PER_TRICK

Figures = NDArray[np.float64]

#: Each batch of deals starts afresh, since swaps alone cannot reach every deal.
BATCH = 64
SWAPS_TO_SETTLE = 50
SWAPS_BETWEEN_DEALS = 6
#: A move is dropped once its gain over the best is this many standard errors below `MIN_GAIN`.
CONFIDENCE = 2.5
MIN_GAIN = 0.1
#: The rule's own move stands unless another beats it by this many standard errors.
MARGIN_TO_OVERRULE = 0.5
#: Real opponents defend better than imagined ones. So when bidding, a nil made in a play-out, or
#: a contract made with nothing to spare, is counted as failed this share of the time.
NIL_DOUBT = 0.2
CONTRACT_DOUBT = 0.17
#: When the contract would win the game, no prize such as a broken nil is worth a risk to it.
MISSED_WIN_COST = 5 * WIN
#: The columns of a move's figures. `NIL_MADE` is the first of four, one for each seat.
POINTS, WON, CONTRACT_MADE, THEY_ARE_SET, BAGS, THEIR_BAGS, NIL_MADE = range(7)
COLUMNS = NIL_MADE + SEAT_COUNT


class Plan(NamedTuple):
    steps: int  # the budget: moves played out or read back, summed over the deals
    in_points: bool  # play for points, and not for the win
    deals: int  # if not 0, measure every move on this many deals instead of racing them


class Race(NamedTuple):
    """Running sums for each move, over the deals that it has been tried on."""

    running: Numbers
    totals: Figures
    squared_gaps: Figures  # [one, other]
    figures: Figures  # [move, column]


def search(
    opening: Board, history: Numbers, hand: Cards, moves: Numbers, plan: Plan, rng: Generator
) -> tuple[int, Figures]:
    """The index of the best of `moves`, and each move's mean figures if `plan.deals` is set.

    `moves[0]` is the rule's choice, and `history` is the hand so far.
    """
    evidence, size = gather(opening, history, hand), len(moves)
    race = Race(
        np.zeros(size, np.int64), np.zeros(size), np.zeros((size, size)), np.zeros((size, COLUMNS))
    )
    race.running.fill(1)
    deals, steps, running, best = 0, 0, size, 0
    while deals < plan.deals if plan.deals else steps < plan.steps and running > 1:
        _run_batch(evidence, moves, race, plan, rng)
        deals += BATCH
        steps += _batch_steps(evidence, running)
        best = _leader(race, deals)
        if not plan.deals and deals > BATCH:
            running -= _drop_worse_moves(race, best, deals)
    for move in range(size):
        for column in range(COLUMNS):
            race.figures[move, column] /= max(1, deals)
    return best, race.figures


@compilable
def _batch_steps(evidence: Evidence, running: int) -> int:
    """A swap reads back the moves of two seats, and a bid is as much work as several cards."""
    swaps = SWAPS_TO_SETTLE + BATCH * SWAPS_BETWEEN_DEALS
    board = evidence.board
    bids = SEAT_COUNT - board.auction.made
    played_out = count(board.out) + 3 * bids + 2
    if bids or passing(board):
        played_out += board.setup.nil_pass * (2 * bids + 4)
    return BATCH * running * played_out + swaps * (len(evidence.turns) // 3 + 5)


@compilable
def _run_batch(evidence: Evidence, moves: Numbers, race: Race, plan: Plan, rng: Generator) -> None:
    """Try every running move on the same deals, so that luck cancels out of the gaps."""
    deal, hands = np.zeros(SEAT_COUNT, np.int64), np.zeros(SEAT_COUNT, np.int64)
    fits, results = np.zeros(SEAT_COUNT), np.zeros(len(moves))
    deal_unseen(evidence, deal, rng)
    for number in range(BATCH):
        swap_cards(evidence, deal, fits, SWAPS_BETWEEN_DEALS if number else SWAPS_TO_SETTLE, rng)
        for move in range(len(moves)):
            if race.running[move]:
                for seat in range(SEAT_COUNT):
                    hands[seat] = deal[seat]
                end = play_out(evidence.board, hands, moves[move])
                results[move] = _result(evidence.board, end, plan.in_points)
                if plan.deals:
                    _add_figures(race.figures, move, evidence.board, end)
        _record(race, results)


@compilable
def _add_figures(figures: Figures, move: int, start: Board, end: Board) -> None:
    seat, setup = start.seat, start.setup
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
def play_out(board: Board, hands: Numbers, move: MoveCode) -> Board:
    """Make `move`, then finish the hand by the rules of thumb. It empties `hands`."""
    if bidding(board):
        if move != LOOK:
            board = after_bid(board, move)
        while bidding(board):
            board = after_bid(board, choose_bid(board, hands[board.seat]))
        move = 0
    while passing(board):
        cards, move = move or choose_pass(board, hands[board.seat]), 0
        hands[board.seat] ^= cards
        hands[partner_of(board.seat)] ^= cards
        board = after_pass(board, cards)
    if move:
        hands[board.seat] ^= move
        board = after_card(board, move)
    while board.out:
        card = choose_card(board, hands[board.seat])
        hands[board.seat] ^= card
        board = after_card(board, card)
    return board


@compilable
def _result(start: Board, end: Board, in_points: bool) -> float:
    seat = start.seat
    (score, bags), theirs = totals_after(end, seat & 1), totals_after(end, left_of(seat) & 1)
    doubt, loss = _doubt(end, seat) if bidding(start) else (0.0, 0)
    result = _measure(end.setup, (score, bags), theirs, in_points)
    if doubt:
        failed = _measure(end.setup, (score - loss, bags), theirs, in_points)
        result += doubt * (failed - result)
    won = wins(end.setup, score, theirs[0])
    if not (won or in_points or bidding(start)) and contract_wins_game(start):
        result -= MISSED_WIN_COST
    return result


@compilable
def _doubt(end: Board, seat: int) -> tuple[float, int]:
    """How much to distrust the success of `seat`'s bid, and the points that failure would cost."""
    # In Suicide the team has a nil whichever partner bids it.
    if on_nil(end, seat) and end.setup.bidding != SUICIDE:
        return NIL_DOUBT, 2 * nil_stake(end, seat)
    if need(end, seat) == 0:
        tricks = contract(end, seat)
        return CONTRACT_DOUBT, points_if_made(end.setup, tricks) + POINTS_PER_TRICK * tricks
    return 0.0, 0


@compilable
def _measure(setup: Setup, ours: Totals, theirs: Totals, in_points: bool) -> float:
    return lead_in_points(setup, ours, theirs) if in_points else worth(setup, ours, theirs)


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
        if gap <= MARGIN_TO_OVERRULE * error + 1e-6:
            return 0
    return best


@compilable
def _drop_worse_moves(race: Race, best: int, deals: int) -> int:
    dropped = 0
    for move in range(len(race.running)):
        if race.running[move] and move != best:
            gap, error = _gap(race, move, best, deals)
            if gap + CONFIDENCE * error < MIN_GAIN:
                race.running[move] = 0
                dropped += 1
    return dropped
