"""Guessing the unseen hands, so that they fit what each seat has bid and played.

A guess starts as any deal that respects the known voids. Cards are then swapped between
two seats, and each swap is kept or not by how likely it makes their moves (Metropolis sampling).
"""

from math import exp
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from games.bots.kernel import compilable
from games.bots.kernel.bidding import estimate, nil_margin, room_to_bid
from games.bots.kernel.bits import SUITS, Cards, count, lowest
from games.bots.kernel.board import (
    BLIND_NIL,
    NIL,
    SEAT_COUNT,
    Board,
    MoveCode,
    after_move,
    bidding,
    left_of,
    legal_cards,
)
from games.bots.kernel.policy import choose_card
from games.bots.kernel.reading import equals, may_hold, unseen
from games.engine.rules import TRICKS_PER_HAND

Numbers = NDArray[np.int64]
#: A move, with the board as its maker saw it.
PastMove = tuple[Board, MoveCode]

#: How far from the count of their hand people bid, in tricks.
BID_SPREAD = 0.6
#: How quickly a Nil grows unlikely as the hand grows unfit for one.
NIL_SHARPNESS = 2.5
#: The weight of a bid that makes no sense at all, so that no bid can rule out every deal.
WILD_BID = 0.01
#: How often a card is taken to be played at random, not as the rules of thumb would.
RANDOM_PLAY_RATE = 0.55
#: The most cards that change hands each way in one swap.
CARDS_PER_SWAP = 3


class Evidence(NamedTuple):
    """All that the seat on turn knows about the hands."""

    board: Board
    hand: Cards  # its own; 0 while face down
    turns: list[PastMove]
    turns_of: Numbers  # [seat, n]: where in `turns` that seat's nth move is, the bid first
    moves_made: Numbers  # by each seat
    allowed: Numbers  # the unseen cards that each seat may hold


@compilable
def gather(opening: Board, moves: Numbers, hand: Cards) -> Evidence:
    """Replay the hand's `moves` so far."""
    board = opening
    turns: list[PastMove] = []
    turns_of = np.zeros((SEAT_COUNT, 1 + TRICKS_PER_HAND), np.int64)
    moves_made, allowed = np.zeros(SEAT_COUNT, np.int64), np.zeros(SEAT_COUNT, np.int64)
    for move in moves:
        turns_of[board.seat, moves_made[board.seat]] = len(turns)
        moves_made[board.seat] += 1
        turns.append((board, move))
        board = after_move(board, move)
    for seat in range(SEAT_COUNT):
        for suit in SUITS:
            if may_hold(board, hand, seat, suit) and not (hand and seat == board.seat):
                allowed[seat] |= unseen(board, hand, suit)
    return Evidence(board, hand, turns, turns_of, moves_made, allowed)


@compilable
def deal_unseen(evidence: Evidence, hands: Numbers, rng: Generator) -> None:
    """Fill `hands` at random with a deal that respects every void."""
    board = evidence.board
    room = np.zeros(SEAT_COUNT, np.int64)
    for seat in range(SEAT_COUNT):
        hands[seat] = evidence.hand if seat == board.seat else 0
        cards_played = max(0, evidence.moves_made[seat] - 1)
        room[seat] = TRICKS_PER_HAND - cards_played - count(hands[seat])
    pack = board.out & ~evidence.hand
    while pack:
        card = _any_card(pack, rng)
        pack ^= card
        hands[_place(card, pack, room, evidence.allowed, rng)] |= card


@compilable
def _place(card: Cards, pack: Cards, room: Numbers, allowed: Numbers, rng: Generator) -> int:
    """Take up room for `card` at a seat that leaves the rest of `pack` somewhere to go."""
    seat = _any_below(SEAT_COUNT, rng)
    for _ in range(SEAT_COUNT):
        if room[seat] and card & allowed[seat]:
            room[seat] -= 1
            if _can_fill(pack, room, allowed):
                return seat
            room[seat] += 1
        seat = left_of(seat)
    raise ValueError("No deal fits the cards played.")


@compilable
def _can_fill(pack: Cards, room: Numbers, allowed: Numbers) -> bool:
    """Hall's condition: every group of seats may hold at least as many cards as it lacks."""
    for group in range(1, 1 << SEAT_COUNT):
        cards, lacking = 0, 0
        for seat in range(SEAT_COUNT):
            if group >> seat & 1:
                cards |= allowed[seat]
                lacking += room[seat]
        if count(cards & pack) < lacking:
            return False
    return True


@compilable
def swap_cards(
    evidence: Evidence, hands: Numbers, fits: NDArray[np.float64], swaps: int, rng: Generator
) -> None:
    """Try `swaps` exchanges. `fits` holds each hand's likelihood, or 0 while it is unknown."""
    hidden = SEAT_COUNT - 1 if evidence.hand else SEAT_COUNT
    for _ in range(swaps):
        first = _any_below(hidden, rng)
        second = (first + 1 + _any_below(hidden - 1, rng)) % hidden
        one, other = left_of(evidence.board.seat + first), left_of(evidence.board.seat + second)
        gives, takes = hands[one] & evidence.allowed[other], hands[other] & evidence.allowed[one]
        if not (gives and takes):
            continue
        swapped = _any_swap(gives, takes, rng)
        one_fit = likelihood(evidence, one, hands[one] ^ swapped)
        other_fit = likelihood(evidence, other, hands[other] ^ swapped)
        if one_fit * other_fit >= rng.random() * fits[one] * fits[other]:
            hands[one] ^= swapped
            hands[other] ^= swapped
            fits[one], fits[other] = one_fit, other_fit


@compilable
def likelihood(evidence: Evidence, seat: int, hand: Cards) -> float:
    """How likely `seat` was to make its moves if it now holds `hand`. Never 0."""
    fit = 1.0
    for nth in range(evidence.moves_made[seat] - 1, -1, -1):
        board, move = evidence.turns[evidence.turns_of[seat, nth]]
        if bidding(board):
            fit *= _bid_fit(board, hand, move)
        else:
            hand |= move
            fit *= _card_fit(board, hand, move)
    return fit


@compilable
def _bid_fit(board: Board, hand: Cards, bid: int) -> float:
    if bid == BLIND_NIL:
        return 1.0
    if bid == NIL:
        return WILD_BID / 10 + 1 / (1 + exp(-NIL_SHARPNESS * nil_margin(board, hand)))
    expected = max(1, min(estimate(board, hand), room_to_bid(board)))
    return WILD_BID + exp(-(((bid - expected) / BID_SPREAD) ** 2) / 2)


@compilable
def _card_fit(board: Board, hand: Cards, card: Cards) -> float:
    if board.trick.size == 0:
        return 1.0  # leads vary too much between players to say anything of the hand
    by_rule = choose_card(board, hand) & equals(board, hand, card) != 0
    return RANDOM_PLAY_RATE / count(legal_cards(board, hand)) + (1 - RANDOM_PLAY_RATE) * by_rule


@compilable
def _any_swap(gives: Cards, takes: Cards, rng: Generator) -> Cards:
    """A few of `gives` and as many of `takes`."""
    swapped = 0
    for _ in range(min(count(gives), count(takes), 1 + _any_below(CARDS_PER_SWAP, rng))):
        swapped |= _any_card(gives & ~swapped, rng) | _any_card(takes & ~swapped, rng)
    return swapped


@compilable
def _any_below(limit: int, rng: Generator) -> int:
    return int(rng.random() * limit)


@compilable
def _any_card(cards: Cards, rng: Generator) -> Cards:
    for _ in range(_any_below(count(cards), rng)):
        cards ^= lowest(cards)
    return lowest(cards)
