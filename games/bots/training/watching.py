"""Hands of self-play, and the gradient of the guessing network's error about who holds what.

The players are of every style and leaning, and make some wild moves, as people do.
"""

from math import exp

import numpy as np
from numpy.random import Generator

from games.bots.kernel.bidding import bid_on_count, count_tricks, estimate, nil_margin, room_to_bid
from games.bots.kernel.bits import Cards, count, highest, lowest
from games.bots.kernel.clues import (
    HEAD_SLOT,
    SEAT_CLUES,
    kind_of,
    play_clues,
    play_slot,
    seat_clues,
    seat_slot,
)
from games.bots.kernel.evidence import Evidence, gather
from games.bots.kernel.features import USUAL_BID
from games.bots.kernel.fits import (
    ANY_EQUAL,
    BID_SHARPNESS,
    FREE_NIL_SCORE,
    LAVISH_CARDS,
    RANDOM_CARDS,
    RULE_CARDS,
    SLIPS,
    THRIFTY_CARDS,
    card_sharpness,
    usual_card,
)
from games.bots.kernel.guessing import (
    BID,
    STYLE,
    Dealer,
    clues_so_far,
    give,
    new_dealer,
    start_deal,
    weigh_seats,
)
from games.bots.kernel.habits import LEANING_SHARES, LEANINGS, STYLE_SHARES
from games.bots.kernel.learned import (
    BY_RULE,
    NOVICE,
    STYLES,
    THINKS,
    Policy,
    card_by_thumb,
    draw,
    new_policy,
    score_bids,
    score_cards,
    to_chances,
)
from games.bots.kernel.network import SLOTS_PER_TABLE, UNITS, Numbers, Weights
from games.bots.kernel.novice import card_by_habit, takes_care
from games.bots.kernel.passing import choose_pass
from games.bots.kernel.scene import (
    BLIND_NIL,
    NIL,
    SEAT_COUNT,
    Scene,
    after_move,
    bidding,
    legal_bids,
    legal_cards,
    new_scene,
    partner_of,
    passing,
    tally,
)
from games.bots.kernel.setup import FREE, Setup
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

#: The share of a hand's bids and passes, and of its cards, at which the other hands are guessed.
BIDS_WATCHED, CARDS_WATCHED, FACE_DOWN_WATCHED = 0.02, 0.014, 0.012
#: It grows with each trick by which the watcher's hand and the highest other bid together exceed
#: the usual, or the network would hardly ever see a strong hand.
USUAL_TRICKS, BIDS_GROWTH, CARDS_GROWTH = 6.7, 1.3, 0.6
#: A hand is quicker to play than to study, so a lesson has this many times its hands.
MORE_HANDS = 3
#: The share of tables whose styles and leanings are not known yet.
STRANGERS = 0.25
#: How far from the count of the hand a newcomer bids, in tricks, and the share of all bids that
#: are as loose. A few are wild, so that no bid is ever new to the network.
LOOSE_SPREAD, LOOSE_BIDS, WILD_BIDS = 0.5, 0.1, 0.004
#: Four bids, four passes and the cards.
MOST_MOVES = 60


@compiled
def watch(
    trained: Weights,
    weights: Weights,
    gradient: Slopes,
    first: Setup,
    setup: Setup,
    lesson: Lesson,
    rng: Generator,
) -> Setup:
    """As `practise`, for the guessing network's `weights`. The `trained` policy plays."""
    hands = np.zeros(SEAT_COUNT, np.int64)
    for _ in range(MORE_HANDS * lesson.hands):
        policy, styles, leanings = new_policy(trained), hands.copy(), hands.copy()
        known, known_leanings = np.zeros((SEAT_COUNT, STYLES)), np.zeros(SEAT_COUNT)
        are_known = rng.random() > STRANGERS
        for seat in range(SEAT_COUNT):
            styles[seat] = draw(np.array(STYLE_SHARES), STYLES, rng.random())
            shares = np.array(LEANING_SHARES[styles[seat]])
            leanings[seat] = LEANINGS[draw(shares, len(LEANINGS), rng.random())]
            known[seat, styles[seat]], known_leanings[seat] = are_known, are_known * leanings[seat]
        deal(setup.deck, hands, rng)
        opening = scene = new_scene(setup, int(rng.random() * SEAT_COUNT))
        counts = [count_tricks(scene, int(dealt)) for dealt in hands]
        seen, made = np.zeros((2, MOST_MOVES), np.int64), 0
        while scene.out:
            seat, hand, bids, passes = scene.seat, hands[scene.seat], bidding(scene), passing(scene)
            face_down = bids and rng.random() < FACE_DOWN_WATCHED * _rarity(scene, USUAL_BID)
            share = BIDS_WATCHED if bids or passes else CARDS_WATCHED
            if face_down or rng.random() < share * _rarity(scene, counts[seat]):
                evidence = gather(opening, seen[seat & 1, :made], 0 if face_down else hand, known)
                study(new_dealer(weights, evidence, known_leanings), evidence, hands, gradient)
            if bids:
                move = _bid(policy, scene, hand, styles[seat], leanings[seat], rng)
            else:
                move = (
                    choose_pass(scene, hand)
                    if passes
                    else _card(policy, scene, hand, styles[seat], rng)
                )
                hands[seat] ^= move
                hands[partner_of(seat)] ^= move * passes
            seen[seat & 1, made], seen[1 - (seat & 1), made] = move, 0 if passes else move
            scene, made = after_move(scene, move), made + 1
        setup = next_setup(scene, first)
    return setup


@compiled
def _rarity(scene: Scene, tricks: float) -> float:
    """It rests only on what the seat on turn can see, so that watching more biases nothing."""
    most = 0
    for seat in range(SEAT_COUNT):
        most = max(most, tally(scene.auction.bids, seat) * (seat != scene.seat))
    return exp(
        max(0.0, tricks + most - USUAL_TRICKS) * (BIDS_GROWTH if bidding(scene) else CARDS_GROWTH)
    )


@compiled
def _bid(
    policy: Policy, scene: Scene, hand: Cards, style: int, leaning: int, rng: Generator
) -> int:
    if rng.random() < blind_share(scene, hand):
        return BLIND_NIL
    (may_nil, least, most), luck = legal_bids(scene, hand), rng.random()
    tricks, margin = estimate(scene, hand), nil_margin(scene, hand, scene.setup.nil_pass)
    if luck < WILD_BIDS:
        bid = max(1, int(tricks + rng.normal(0, 3))) if rng.random() < 0.7 or not may_nil else NIL
    elif style == NOVICE or luck < LOOSE_BIDS:
        error = rng.normal(0, LOOSE_SPREAD)
        bid = bid_on_count(scene, hand, tricks + error, margin + error - LOOSE_SPREAD)
    elif style == BY_RULE:
        bid = bid_on_count(scene, hand, tricks, margin)
    else:
        size = score_bids(policy, scene, hand, tricks, margin)
        if policy.moves[0] == NIL and scene.setup.bidding == FREE:
            policy.scores[0] -= FREE_NIL_SCORE
        to_chances(policy, size, BID_SHARPNESS)
        bid = policy.moves[draw(policy.scores, size, rng.random())]
    return max(least, min(bid + leaning, room_to_bid(scene), most)) if bid else NIL


@compiled
def _card(policy: Policy, scene: Scene, hand: Cards, style: int, rng: Generator) -> Cards:
    """Drawn as `fits.card_fits` reads it."""
    legal, luck, thumb = legal_cards(scene, hand), rng.random(), card_by_thumb(scene, hand)
    if luck < (RANDOM_CARDS, SLIPS, 1 - LAVISH_CARDS - THRIFTY_CARDS)[style]:
        return _any_card(legal, rng)
    card, size = thumb, score_cards(policy, scene, hand)
    thrifty = luck > 1 - THRIFTY_CARDS
    if style == NOVICE and (thrifty or not takes_care(scene)):
        card = card_by_habit(scene, legal, thrifty)
    elif style == THINKS and luck > RANDOM_CARDS + RULE_CARDS:
        to_chances(policy, size, card_sharpness(scene))
        card = policy.moves[draw(policy.scores, size, rng.random())]
    for nth in range(size):
        card = policy.moves[nth] if policy.moves[nth] & card else card
    if style == NOVICE or rng.random() < ANY_EQUAL:
        return _any_card(card, rng)
    return usual_card(scene, card, thumb)


@compiled
def _any_card(cards: Cards, rng: Generator) -> Cards:
    for _ in range(int(rng.random() * count(cards))):
        cards ^= lowest(cards)
    return lowest(cards)


@compiled
def study(dealer: Dealer, evidence: Evidence, truth: Numbers, gradient: Slopes) -> None:
    """Add the slope of the logarithm of the chance that the dealer guesses the `truth`."""
    hands, rows = np.zeros(SEAT_COUNT, np.int64), np.zeros(3 * SLOTS_PER_TABLE, np.int64)
    hidden = np.zeros(UNITS, np.float32)
    pack = start_deal(dealer, evidence, hands)
    while pack:
        weigh_seats(dealer, pack, hands)
        holder = 0
        for seat in range(SEAT_COUNT):
            holds = truth[seat] & highest(pack) != 0
            holder, slope = seat if holds else holder, holds - dealer.chances[seat]
            if abs(slope) > 1e-3:
                used = _rows_of(dealer, evidence, pack, hands, seat, rows)
                add_gradient(dealer.weights, gradient, rows, used, slope, hidden)
        pack = give(dealer, pack, hands, holder)


@compiled
def _rows_of(
    dealer: Dealer, evidence: Evidence, pack: Cards, hands: Numbers, seat: int, rows: Numbers
) -> int:
    """Fill `rows` with the head's and then the clues', and say how many there are."""
    card, bid, style = highest(pack), dealer.seats[seat, BID], dealer.seats[seat, STYLE]
    kind = kind_of(bid, card)
    used = pick(rows, 0, HEAD_SLOT, (kind,))
    used = pick(rows, used, seat_slot(kind), seat_clues(evidence, seat, bid, style, card))
    used = pick(rows, used, seat_slot(kind) + SEAT_CLUES, clues_so_far(dealer, pack, hands, seat))
    for nth in range(1, evidence.moves_made[seat]):
        then, played = evidence.turns[evidence.turns_of[seat, nth]]
        used = pick(
            rows, used, play_slot(then, played, card), play_clues(then, played, card, style)
        )
    return used
