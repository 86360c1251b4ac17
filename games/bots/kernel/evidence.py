"""What the hand so far says about the unseen cards: what is certain, and what is likely."""

from typing import NamedTuple

import numpy as np

from games.bots.kernel import compilable, outlined
from games.bots.kernel.bits import SUITS, TRUMPS, Cards, above, count, lowest
from games.bots.kernel.fits import Fits, bid_fits, card_fits
from games.bots.kernel.learned import BY_RULE, NOVICE, THINKS, Figures, Policy
from games.bots.kernel.network import Numbers
from games.bots.kernel.reading import bid_nil, may_hold, partners_cards, unseen
from games.bots.kernel.scene import (
    SEAT_COUNT,
    MoveCode,
    Scene,
    after_move,
    bidding,
    partner_of,
    passing,
    tally,
)
from games.bots.kernel.setup import MIRROR, bids_count_trumps
from games.engine.rules import TRICKS_PER_HAND

#: A bid or a card, with the scene as its maker saw it.
PastMove = tuple[Scene, MoveCode]

#: How often a nil keeps a card above one of the same suit that it passes.
KEEPS_HIGHER_RATE = 0.2


class Evidence(NamedTuple):
    """All that the seat on turn knows about the hands. Each array is by seat."""

    scene: Scene
    hand: Cards  # its own; 0 while face down, or if the hand is over
    turns: list[PastMove]
    turns_of: Numbers  # [seat, n]: where in `turns` that seat's nth move is, the bid first
    moves_made: Numbers
    allowed: Numbers  # the unseen cards that it may hold
    passed: Numbers  # how many cards it has passed
    changed_hands: Cards  # between the seat on turn and its partner, less any that came back
    above_passed: Cards  # the cards that outrank one that a nil partner passed, in its suit
    fewest_trumps: Numbers  # that it now holds, by its bid in Whiz or Mirror
    most_trumps: Numbers
    played: Numbers  # the cards that it has played
    styles: Figures  # [seat, style]: the chance of each, before this hand


@outlined
def gather(opening: Scene, moves: Numbers, hand: Cards, styles: Figures) -> Evidence:
    """Replay the hand's `moves` so far. A pass between the opponents is 0."""
    scene, changed_hands, nil_passed = opening, 0, 0
    turns: list[PastMove] = []
    turns_of = np.zeros((SEAT_COUNT, 1 + TRICKS_PER_HAND), np.int64)
    moves_made, passed = np.zeros(SEAT_COUNT, np.int64), np.zeros(SEAT_COUNT, np.int64)
    trumps_gained, played = np.zeros(SEAT_COUNT, np.int64), np.zeros(SEAT_COUNT, np.int64)
    for move in moves:
        trumps = count(move & TRUMPS)
        trumps_gained[scene.seat] -= trumps
        if passing(scene):
            trumps_gained[partner_of(scene.seat)] += trumps
            passed[scene.seat] = tally(scene.auction.to_pass, scene.seat)
            changed_hands ^= move
            nil_passed |= move if bid_nil(scene, scene.seat) else 0
        else:
            turns_of[scene.seat, moves_made[scene.seat]] = len(turns)
            moves_made[scene.seat] += 1
            played[scene.seat] |= 0 if bidding(scene) else move
            turns.append((scene, move))
        scene = after_move(scene, move)
    above_passed = 0
    for suit in SUITS:
        if nil_passed & suit and not bid_nil(scene, scene.seat):
            above_passed |= above(suit, lowest(nil_passed & suit))
    fewest, most = _trump_limits(scene, moves_made, passed, trumps_gained)
    return Evidence(
        scene,
        hand,
        turns,
        turns_of,
        moves_made,
        _allowed(scene, hand),
        passed,
        changed_hands,
        above_passed,
        fewest,
        most,
        played,
        styles,
    )


@compilable
def _allowed(scene: Scene, hand: Cards) -> Numbers:
    allowed = np.zeros(SEAT_COUNT, np.int64)
    for seat in range(SEAT_COUNT):
        elsewhere = 0 if seat == partner_of(scene.seat) else partners_cards(scene, hand)
        for suit in SUITS:
            if may_hold(scene, hand, seat, suit) and not (hand and seat == scene.seat):
                allowed[seat] |= unseen(scene, hand, suit) & ~elsewhere
    return allowed


@compilable
def _trump_limits(
    scene: Scene, moves_made: Numbers, passed: Numbers, gained: Numbers
) -> tuple[Numbers, Numbers]:
    """A bid that counts trumps is exact, until the opponents exchange cards face down."""
    fewest, most = np.zeros(SEAT_COUNT, np.int64), np.zeros(SEAT_COUNT, np.int64)
    for seat in range(SEAT_COUNT):
        bid, most[seat] = tally(scene.auction.bids, seat), TRICKS_PER_HAND
        is_count = bids_count_trumps(scene.setup) and (bid > 0 or scene.setup.bidding == MIRROR)
        if is_count and moves_made[seat]:
            unknown = passed[seat] if (seat ^ scene.seat) & 1 else 0
            fewest[seat], most[seat] = bid + gained[seat] - unknown, bid + gained[seat] + unknown
    return fewest, most


@compilable
def trumps_fit(evidence: Evidence, seat: int, trumps: int) -> bool:
    return bool(evidence.fewest_trumps[seat] <= trumps <= evidence.most_trumps[seat])


@compilable
def bid_likelihood(evidence: Evidence, policy: Policy, seat: int, hand: Cards) -> Fits:
    """How likely `seat` was to be of each style and to make its bid, if it now holds `hand`."""
    styles = evidence.styles
    before = styles[seat, THINKS], styles[seat, BY_RULE], styles[seat, NOVICE]
    if not evidence.moves_made[seat]:
        return before
    scene, bid = evidence.turns[evidence.turns_of[seat, 0]]
    hand, passed, fit = hand | int(evidence.played[seat]), int(evidence.passed[seat]), 1.0
    if passed and evidence.hand and seat == partner_of(evidence.scene.seat):
        if bid_nil(evidence.scene, seat):
            fit = KEEPS_HIGHER_RATE ** count(hand & evidence.above_passed)
        else:
            hand, passed = hand ^ evidence.changed_hands, 0  # as it was dealt
    return _times(_times(before, (fit, fit, fit)), bid_fits(policy, scene, hand, bid, passed))


@outlined
def likelihood(evidence: Evidence, policy: Policy, seat: int, hand: Cards, of_bid: Fits) -> Fits:
    """`of_bid`, times how likely each style of player was to play the cards that `seat` did."""
    fits = of_bid
    for nth in range(evidence.moves_made[seat] - 1, 0, -1):
        scene, card = evidence.turns[evidence.turns_of[seat, nth]]
        hand |= card
        fits = _times(fits, card_fits(policy, scene, hand, card))
    return fits


@compilable
def _times(one: Fits, other: Fits) -> Fits:
    return one[THINKS] * other[THINKS], one[BY_RULE] * other[BY_RULE], one[NOVICE] * other[NOVICE]
