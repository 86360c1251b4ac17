"""Guessing the unseen hands, so that they fit what each seat has bid and played.

A guess starts as any deal that respects what is certain. Cards are then swapped between
two seats, and each swap is kept or not by how likely it makes their moves (Metropolis sampling).
"""

import numpy as np
from numpy.random import Generator

from games.bots.kernel import compilable, outlined, uncounted
from games.bots.kernel.bits import TRUMPS, Cards, count, lowest
from games.bots.kernel.evidence import Evidence, bid_likelihood, likelihood, trumps_fit
from games.bots.kernel.fits import Fits
from games.bots.kernel.learned import Figures, Policy
from games.bots.kernel.network import Numbers
from games.bots.kernel.scene import SEAT_COUNT, left_of, partner_of, right_of
from games.bots.kernel.setup import bids_count_trumps
from games.engine.rules import TRICKS_PER_HAND

#: The most cards that change hands each way in one swap.
CARDS_PER_SWAP = 3
#: The columns of a seat's fits: to its bid, to all its moves, and the part of the second that comes
#: from keeping to the rules of thumb.
BID_FIT, WHOLE_FIT, RULE_FIT = range(3)
FIT_COLUMNS = 3


@outlined
def deal_unseen(evidence: Evidence, hands: Numbers, rng: Generator) -> None:
    """Fill `hands` at random with a deal that respects every void, pass and count of trumps."""
    scene = evidence.scene
    room = np.zeros(SEAT_COUNT, np.int64)
    for seat in range(SEAT_COUNT):
        hands[seat] = evidence.hand if seat == scene.seat else 0
        cards_played = max(0, evidence.moves_made[seat] - 1)
        room[seat] = TRICKS_PER_HAND - cards_played - count(hands[seat])
    if room[scene.seat] < 0:  # it holds its partner's pass, and has yet to return one
        room[partner_of(scene.seat)] += room[scene.seat]
        room[scene.seat] = 0
    pack = scene.out & ~evidence.hand
    # Where bids count the trumps, those are dealt first, in numbers chosen to fit.
    first, shares = 0, np.zeros(SEAT_COUNT, np.int64)
    if bids_count_trumps(scene.setup):
        first = pack & TRUMPS
        _share_trumps(evidence, pack, room, shares, rng)
    for cards, places in ((first, shares), (pack ^ first, room)):
        while cards:
            card = _any_card(cards, rng)
            cards ^= card
            hands[_place(card, cards, places, evidence.allowed, rng)] |= card


@compilable
def _share_trumps(
    evidence: Evidence, pack: Cards, room: Numbers, shares: Numbers, rng: Generator
) -> None:
    """Move room for each seat's trumps from `room` to `shares`, in any way that can be dealt."""
    seat, total = evidence.scene.seat, count(pack & TRUMPS)
    trumps, rest, ways = np.zeros(SEAT_COUNT, np.int64), np.zeros(SEAT_COUNT, np.int64), 0
    for left in range(total + 1):
        for right in range(total - left + 1):
            trumps[left_of(seat)], trumps[right_of(seat)] = left, right
            trumps[partner_of(seat)] = total - left - right
            fits = True
            for other in range(SEAT_COUNT):
                rest[other] = room[other] - trumps[other]
                if other != seat:
                    fits &= rest[other] >= 0 and trumps_fit(evidence, other, trumps[other])
            for cards, places in ((pack & TRUMPS, trumps), (pack & ~TRUMPS, rest)):
                fits = fits and _can_fill(cards, places, evidence.allowed)
            ways += fits
            if fits and _any_below(ways, rng) == 0:
                for other in range(SEAT_COUNT):
                    shares[other] = trumps[other]
    for other in range(SEAT_COUNT):
        room[other] -= shares[other]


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


@outlined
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


@outlined
def swap_cards(
    evidence: Evidence, policy: Policy, hands: Numbers, fits: Figures, swaps: int, rng: Generator
) -> None:
    """Try `swaps` exchanges. `fits` has a row for each seat, of 0 while its fit is unknown."""
    hidden = SEAT_COUNT - 1 if evidence.hand else SEAT_COUNT
    for _ in range(swaps):
        first = _any_below(hidden, rng)
        second = (first + 1 + _any_below(hidden - 1, rng)) % hidden
        one, other = left_of(evidence.scene.seat + first), left_of(evidence.scene.seat + second)
        gives, takes = hands[one] & evidence.allowed[other], hands[other] & evidence.allowed[one]
        counted = bids_count_trumps(evidence.scene.setup)
        if counted and gives and (_is_exact(evidence, one) or _is_exact(evidence, other)):
            kind = TRUMPS if _any_card(gives, rng) & TRUMPS else ~TRUMPS
            gives, takes = gives & kind, takes & kind
        if not (gives and takes):
            continue
        swapped = _any_swap(gives, takes, rng)
        if counted and not (
            trumps_fit(evidence, one, count((hands[one] ^ swapped) & TRUMPS))
            and trumps_fit(evidence, other, count((hands[other] ^ swapped) & TRUMPS))
        ):
            continue
        ones, others = hands[one] ^ swapped, hands[other] ^ swapped
        # The bids are quicker to read than the cards, so they judge first (delayed acceptance).
        one_bid = bid_likelihood(evidence, policy, one, ones)
        other_bid = bid_likelihood(evidence, policy, other, others)
        bids, old_bids = (
            _either(one_bid) * _either(other_bid),
            fits[one, BID_FIT] * fits[other, BID_FIT],
        )
        if bids < rng.random() * old_bids:
            continue
        one_fit = likelihood(evidence, policy, one, ones, one_bid)
        other_fit = likelihood(evidence, policy, other, others, other_bid)
        whole, old = (
            _either(one_fit) * _either(other_fit),
            fits[one, WHOLE_FIT] * fits[other, WHOLE_FIT],
        )
        if whole * old_bids >= rng.random() * old * bids:
            hands[one], hands[other] = ones, others
            _note_fits(fits, one, one_bid, one_fit)
            _note_fits(fits, other, other_bid, other_fit)


@compilable
def _either(fits: Fits) -> float:
    return fits[0] + fits[1]


@uncounted
def _note_fits(fits: Figures, seat: int, of_bid: Fits, whole: Fits) -> None:
    fits[seat, BID_FIT], fits[seat, WHOLE_FIT] = _either(of_bid), _either(whole)
    fits[seat, RULE_FIT] = whole[1]


@compilable
def guess_styles(evidence: Evidence, fits: Figures, rng: Generator) -> int:
    """A bit for each other seat that is taken to keep to the rules of thumb on this deal."""
    by_rule = 0
    for seat in range(SEAT_COUNT):
        by_rule |= int(rng.random() * fits[seat, WHOLE_FIT] < fits[seat, RULE_FIT]) << seat
    return by_rule & ~(1 << evidence.scene.seat)


@compilable
def _is_exact(evidence: Evidence, seat: int) -> bool:
    """Whether the number of `seat`'s trumps is known, so that it swaps only like for like."""
    return bool(evidence.fewest_trumps[seat] == evidence.most_trumps[seat])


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
