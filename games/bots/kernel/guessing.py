"""Guessing the unseen hands, so that they fit what each seat has bid and played.

The cards are dealt one by one from the top. A network that learned from self-play says how likely
each seat is to hold the next, given its moves and the cards that it has been dealt so far.
"""

from math import exp
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from games.bots.kernel import compilable, outlined, uncounted
from games.bots.kernel.bits import TRUMPS, Cards, count, highest
from games.bots.kernel.clues import (
    HEAD_SLOT,
    NO_BID,
    PER_TRICK,
    SEAT_CLUES,
    WORTHLESS,
    dealt_clues,
    kind_of,
    play_clues,
    play_slot,
    seat_clues,
    seat_slot,
)
from games.bots.kernel.evidence import Evidence, trumps_fit
from games.bots.kernel.features import Features
from games.bots.kernel.learned import STYLES, Figures, draw
from games.bots.kernel.network import UNITS, Layer, Numbers, Weights, keep, output, recall, sum_rows
from games.bots.kernel.reading import bid_nil
from games.bots.kernel.scene import BLIND_NIL, NIL, SEAT_COUNT, left_of, partner_of, right_of
from games.engine.rules import TRICKS_PER_HAND

#: More than the bits of any card.
PLACES = 56
#: The network is told a seat's style only if that is at least this likely.
SURE_STYLE = 0.8
#: The greatest score that is believed, so that no deal is too unlikely for a float.
SUREST = 8.0
#: The columns of `Dealer.seats`.
COLUMNS = 9
BID, STYLE, SHOWN, TRUMPS_DUE, PLAYED, EXCHANGED, CARDS_HELD, MAY_HOLD, MUST_HOLD = range(COLUMNS)


class Dealer(NamedTuple):
    """What is worked out once for a decision, and room to deal in."""

    weights: Weights
    layers: Layer  # the sum of the clues to each seat and card: see `layer_of`
    seats: Numbers
    room: Numbers  # the cards that each seat is still to get
    chances: Figures  # of each seat, for the card being dealt


@compilable
def layer_of(seat: int, card: Cards) -> int:
    return seat * PLACES + count(card - 1)


@outlined
def new_dealer(weights: Weights, evidence: Evidence, leanings: Figures) -> Dealer:
    dealer = Dealer(
        weights,
        np.zeros((SEAT_COUNT * PLACES, UNITS), np.int16),
        np.zeros((SEAT_COUNT, COLUMNS), np.int64),
        np.zeros(SEAT_COUNT, np.int64),
        np.zeros(SEAT_COUNT),
    )
    for seat in range(SEAT_COUNT):
        _note_seat(dealer.seats, evidence, seat, leanings[seat])
        _note_clues(dealer, evidence, seat)
    if evidence.hand:
        # It may hold its partner's pass, and have yet to return one.
        own = evidence.scene.seat
        extra = count(evidence.hand) - dealer.seats[own, CARDS_HELD]
        dealer.seats[partner_of(own), CARDS_HELD] -= extra
        dealer.seats[own, CARDS_HELD] = 0
    return dealer


@compilable
def _note_seat(seats: Numbers, evidence: Evidence, seat: int, leaning: float) -> None:
    scene, moves = evidence.scene, evidence.moves_made[seat]
    bid = evidence.turns[evidence.turns_of[seat, 0]][1] if moves else NO_BID
    seats[seat, BID], seats[seat, STYLE] = bid, STYLES
    for style in range(STYLES):
        if evidence.styles[seat, style] >= SURE_STYLE:
            seats[seat, STYLE] = style
    counted = evidence.most_trumps[seat] < TRICKS_PER_HAND
    shown = 0 if bid == NIL else WORTHLESS + int(PER_TRICK * max(1, bid - leaning))
    seats[seat, SHOWN] = -1 if counted or bid >= BLIND_NIL else shown
    due = (evidence.fewest_trumps[seat] + evidence.most_trumps[seat]) // 2
    seats[seat, TRUMPS_DUE] = max(0, due) if counted else -1
    allowed = evidence.allowed
    elsewhere = allowed[left_of(seat)] | allowed[partner_of(seat)] | allowed[right_of(seat)]
    seats[seat, MAY_HOLD], seats[seat, MUST_HOLD] = allowed[seat], allowed[seat] & ~elsewhere
    seats[seat, PLAYED] = evidence.played[seat]
    if seat == partner_of(scene.seat) and not bid_nil(scene, seat):
        seats[seat, EXCHANGED] = evidence.changed_hands
    seats[seat, CARDS_HELD] = TRICKS_PER_HAND - max(0, moves - 1)


@compilable
def _note_clues(dealer: Dealer, evidence: Evidence, seat: int) -> None:
    weights, bid, style = dealer.weights, dealer.seats[seat, BID], dealer.seats[seat, STYLE]
    cards = int(evidence.allowed[seat])
    while cards:
        card = highest(cards)
        cards ^= card
        clues = seat_clues(evidence, seat, bid, style, card)
        layer = sum_rows(weights, seat_slot(kind_of(bid, card)), clues)
        for nth in range(1, evidence.moves_made[seat]):
            then, played = evidence.turns[evidence.turns_of[seat, nth]]
            slot = play_slot(then, played, card)
            layer = layer + sum_rows(weights, slot, play_clues(then, played, card, style))
        keep(dealer.layers, layer_of(seat, card), layer)


@outlined
def guess_deal(dealer: Dealer, evidence: Evidence, hands: Numbers, rng: Generator) -> float:
    """Fill `hands` so as to respect every void, pass and count of trumps, and give its chance."""
    pack = start_deal(dealer, evidence, hands)
    chance = _deal(dealer, pack, hands, rng)
    fits = True
    for seat in range(SEAT_COUNT):
        if seat != evidence.scene.seat:
            fits &= trumps_fit(evidence, seat, count(hands[seat] & TRUMPS))
    if not fits:  # the network counts trumps well, but not always exactly
        start_deal(dealer, evidence, hands)
        shares, chance = _share_trumps(dealer, evidence, pack, rng), 1.0
        for cards in (pack & TRUMPS, pack & ~TRUMPS):
            for seat in range(SEAT_COUNT):
                others = dealer.seats[seat, CARDS_HELD] - shares[seat]
                dealer.room[seat] = shares[seat] if cards & TRUMPS else others
            chance *= _deal(dealer, cards, hands, rng)
    return chance


@compilable
def start_deal(dealer: Dealer, evidence: Evidence, hands: Numbers) -> Cards:
    """Take back the last guess, and give the cards to be dealt."""
    for seat in range(SEAT_COUNT):
        hands[seat] = evidence.hand if seat == evidence.scene.seat else 0
        dealer.room[seat] = dealer.seats[seat, CARDS_HELD]
    return evidence.scene.out & ~evidence.hand


@outlined
def _deal(dealer: Dealer, pack: Cards, hands: Numbers, rng: Generator) -> float:
    if not _can_fill(dealer, pack):
        raise ValueError("No deal fits the cards played.")
    chance = 1.0
    while pack:
        weigh_seats(dealer, pack, hands)
        seat = draw(dealer.chances, SEAT_COUNT, rng.random())
        chance *= dealer.chances[seat]
        pack = give(dealer, pack, hands, seat)
    return chance


@uncounted
def _can_fill(dealer: Dealer, pack: Cards) -> bool:
    """With three hidden hands this is Hall's condition. With four, nothing is known of any."""
    fits = True
    for seat in range(SEAT_COUNT):
        fewest, most = _limits(dealer, pack, seat)
        fits &= fewest <= dealer.room[seat] <= most
    return fits


@uncounted
def _limits(dealer: Dealer, pack: Cards, seat: int) -> tuple[int, int]:
    """The fewest and the most cards of `pack` that `seat` can get."""
    return count(pack & int(dealer.seats[seat, MUST_HOLD])), count(
        pack & int(dealer.seats[seat, MAY_HOLD])
    )


@uncounted
def weigh_seats(dealer: Dealer, pack: Cards, hands: Numbers) -> None:
    """Set each seat's chance of the best card of `pack`."""
    card, takers, needs_it, total = highest(pack), 0, 0, 0.0
    for seat in range(SEAT_COUNT):
        (fewest, most), room = _limits(dealer, pack ^ card, seat), dealer.room[seat]
        takers |= int((dealer.seats[seat, MAY_HOLD] & card != 0) & (room > fewest)) << seat
        needs_it |= int(room > most) << seat
    takers = needs_it or takers
    for seat in range(SEAT_COUNT):
        chance = float(takers >> seat & 1)
        if chance and count(takers) > 1:
            kind = kind_of(dealer.seats[seat, BID], card)
            clues = clues_so_far(dealer, pack, hands, seat)
            hidden = recall(dealer.layers, layer_of(seat, card))
            hidden = hidden + sum_rows(dealer.weights, seat_slot(kind) + SEAT_CLUES, clues)
            score = output(hidden, sum_rows(dealer.weights, HEAD_SLOT, (kind,)))
            # The network learns only how the seat differs from one that is dealt at random.
            at_random = dealer.room[seat] / _limits(dealer, pack, seat)[1]
            chance = at_random * exp(max(-SUREST, min(score, SUREST)))
        dealer.chances[seat] = chance
        total += chance
    for seat in range(SEAT_COUNT):
        dealer.chances[seat] *= 1 / total


@uncounted
def clues_so_far(dealer: Dealer, pack: Cards, hands: Numbers, seat: int) -> Features:
    seats, held = dealer.seats, int(hands[seat])
    whole = (held | int(seats[seat, PLAYED])) ^ int(seats[seat, EXCHANGED]) & ~pack
    rest, room = pack & int(seats[seat, MAY_HOLD]), dealer.room[seat]
    return dealt_clues(
        highest(pack), held, whole, rest, room, seats[seat, SHOWN], seats[seat, TRUMPS_DUE]
    )


@uncounted
def give(dealer: Dealer, pack: Cards, hands: Numbers, seat: int) -> Cards:
    """Deal the best card of `pack` to `seat`, and give the rest."""
    card = highest(pack)
    hands[seat] |= card
    dealer.room[seat] -= 1
    return pack ^ card


@outlined
def _share_trumps(dealer: Dealer, evidence: Evidence, pack: Cards, rng: Generator) -> Numbers:
    """How many trumps each seat gets, in any way that fits the bids and can be dealt."""
    seat, total = evidence.scene.seat, count(pack & TRUMPS)
    trumps, shares, ways = np.zeros(SEAT_COUNT, np.int64), np.zeros(SEAT_COUNT, np.int64), 0
    for left in range(total + 1):
        for right in range(total - left + 1):
            trumps[left_of(seat)], trumps[right_of(seat)] = left, right
            trumps[partner_of(seat)] = total - left - right
            fits = True
            for other in range(SEAT_COUNT):
                dealer.room[other] = dealer.seats[other, CARDS_HELD] - trumps[other]
                if other != seat:
                    fits &= dealer.room[other] >= 0 and trumps_fit(evidence, other, trumps[other])
            fits = fits and _can_fill(dealer, pack & ~TRUMPS)
            for other in range(SEAT_COUNT):
                dealer.room[other] = trumps[other]
            if fits and _can_fill(dealer, pack & TRUMPS):
                ways += 1
                if rng.random() * ways < 1:
                    shares = trumps.copy()
    return shares
