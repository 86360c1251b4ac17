"""The policy learned from self-play. It reads one hand and the scene, as the rules of thumb do.

A move's score is the logarithm of how often the policy makes it, give or take a constant.
"""

from math import exp, floor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.bots.kernel import compilable, outlined, uncounted
from games.bots.kernel.bidding import choose_bid, estimate, nil_margin, room_to_bid
from games.bots.kernel.bits import SIDE_SUITS, Cards, above, below, highest, lowest, suit_of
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
from games.bots.kernel.network import Numbers, Weights, output, sum_rows
from games.bots.kernel.novice import card_by_habit
from games.bots.kernel.passing import choose_pass
from games.bots.kernel.policy import choose_card
from games.bots.kernel.reading import on_nil, unseen
from games.bots.kernel.scene import (
    LOOK,
    NIL,
    SEAT_COUNT,
    MoveCode,
    Scene,
    Tally,
    after_bid,
    after_card,
    after_pass,
    bidding,
    legal_bids,
    legal_cards,
    partner_of,
    passing,
    tally,
    winners,
)
from games.bots.kernel.stakes import stakes_key, stakes_of

Figures = NDArray[np.float64]

#: The ways in which a seat may play: as the policy does, by the rules of thumb, or as a newcomer.
STYLES = 3
THINKS, BY_RULE, NOVICE = range(STYLES)
#: More than a seat ever has to choose from.
MOST_MOVES = 20
#: The policy considers the bids this near the count of the hand, and Nil above this margin.
BID_REACH = 2
HOPELESS_NIL = -3.0
#: A difference of 1 between two moves' scores is trained to stand for this many points.
POINTS_PER_CARD_SCORE = 1.0
POINTS_PER_BID_SCORE = 2.0


class Policy(NamedTuple):
    """The weights, and room for the moves that were scored last. It serves one hand."""

    weights: Weights
    moves: Numbers  # bids, or runs of equal cards
    scores: Figures
    stakes: Numbers  # a row for each team
    stakes_key: Numbers  # of the scene that they were last worked out for
    leanings: Figures  # the tricks that each seat bids above what its hand is worth


@compilable
def new_policy(weights: Weights) -> Policy:
    moves, stakes = np.zeros(MOST_MOVES, np.int64), np.zeros((2, 3), np.int64)
    scores, leanings = np.zeros(MOST_MOVES), np.zeros(SEAT_COUNT)
    return Policy(weights, moves, scores, stakes, np.zeros(1, np.int64), leanings)


@uncounted
def note_stakes(policy: Policy, scene: Scene) -> None:
    if policy.stakes_key[0] != stakes_key(scene):
        policy.stakes_key[0] = stakes_key(scene)
        for team in range(2):
            for kind, level in enumerate(stakes_of(scene, team)):
                policy.stakes[team, kind] = level


@uncounted
def score_cards(policy: Policy, scene: Scene, hand: Cards) -> int:
    """Score each run of equal legal cards, and say how many there are."""
    weights, table, legal = policy.weights, card_table(scene, hand), legal_cards(scene, hand)
    note_stakes(policy, scene)
    situation = sum_rows(weights, table + SITUATION, play_situation(scene, hand, policy.stakes))
    head, size = sum_rows(weights, table + HEAD, (0,)), 0
    while legal:
        suit = suit_of(lowest(legal))
        cards, legal = legal & suit, legal & ~suit
        shared = situation + sum_rows(weights, table + SUIT, suit_features(scene, hand, suit))
        others = unseen(scene, hand, suit) | scene.trick.top & suit
        while cards:
            run = below(cards, lowest(above(others, lowest(cards))))
            cards ^= run
            own = sum_rows(weights, table + MOVE, card_features(scene, hand, suit, run))
            policy.moves[size], policy.scores[size] = run, output(shared + own, head)
            size += 1
    return size


@outlined
def score_bids(policy: Policy, scene: Scene, hand: Cards, tricks: float, margin: float) -> int:
    """Score each legal bid near the count of the hand, and say how many there are."""
    weights, (may_nil, least, most) = policy.weights, legal_bids(scene, hand)
    hidden = sum_rows(weights, BID_TABLE + SITUATION, bid_situation(scene, hand))
    for suit in SIDE_SUITS:
        hidden = hidden + sum_rows(weights, BID_TABLE + SUIT, side_suit_features(scene, hand, suit))
    most = max(least, min(most, room_to_bid(scene)))
    counted, size = max(least, min(int(tricks + 1 / 2), most)), 0
    for bid in range(min(most, counted + BID_REACH) + 1):
        nil = may_nil and (most == 0 or margin > HOPELESS_NIL)
        if bid >= max(least, counted - BID_REACH) if bid else nil:
            own = sum_rows(weights, BID_TABLE + MOVE, bid_features(scene, bid, tricks, margin))
            head = sum_rows(weights, BID_TABLE + HEAD, (int(bid == NIL),))
            # The network learns only where the rules of thumb are wrong.
            by_count = -2 * (bid - tricks) ** 2 if bid else 4 * margin
            policy.moves[size], policy.scores[size] = bid, by_count + output(hidden + own, head)
            size += 1
    return size


@outlined
def score_moves(policy: Policy, scene: Scene, hand: Cards) -> int:
    """Score the bids or the cards, whichever are due."""
    if bidding(scene):
        margin = nil_margin(scene, hand, scene.setup.nil_pass)
        # A partner who bids too much has already bid some of this hand's tricks.
        tricks = estimate(scene, hand) - policy.leanings[partner_of(scene.seat)]
        return score_bids(policy, scene, hand, tricks, margin)
    return score_cards(policy, scene, hand)


@uncounted
def best_scored(policy: Policy, size: int) -> int:
    """Where the best of the `size` moves just scored is."""
    best, most = 0, policy.scores[0]
    for nth in range(1, size):
        best = nth if policy.scores[nth] > most else best
        most = max(most, policy.scores[nth])
    return best


@uncounted
def to_chances(policy: Policy, size: int, sharpness: float) -> None:
    """Replace the scores by the chance of each move. The policy's own `sharpness` is 1."""
    most, total = policy.scores[best_scored(policy, size)], 0.0
    for nth in range(size):
        policy.scores[nth] = exp(sharpness * (policy.scores[nth] - most))
        total += policy.scores[nth]
    for nth in range(size):
        policy.scores[nth] /= total


@uncounted
def draw(chances: Figures, size: int, luck: float) -> int:
    """One of the first `size`, by a `luck` from 0 up to their sum. Never one with no chance."""
    drawn = 0
    for nth in range(size):
        drawn = nth if (luck >= 0) & (chances[nth] > 0) else drawn
        luck -= chances[nth]
    return drawn


@compilable
def card_from(scene: Scene, run: Cards) -> Cards:
    """The lowest of equal cards, except that a nil ducks with the highest, as people expect."""
    ducks = on_nil(scene, scene.seat) & (scene.trick.size > 0) & (winners(scene, run) == 0)
    return highest(run) if ducks else lowest(run)


@outlined
def card_by_thumb(scene: Scene, hand: Cards) -> Cards:
    return choose_card(scene, hand)


@outlined
def play_out(policy: Policy, scene: Scene, hands: Numbers, move: MoveCode, styles: Tally) -> Scene:
    """Make `move`, then finish the hand with each seat in its style. It empties `hands`."""
    if bidding(scene):
        if move != LOOK:
            scene = after_bid(scene, move)
        while bidding(scene):
            if tally(styles, scene.seat) != THINKS:
                move = choose_bid(scene, hands[scene.seat])
            else:
                size = score_moves(policy, scene, hands[scene.seat])
                move = policy.moves[best_scored(policy, size)]
            scene = after_bid(scene, _leaned(policy, scene, hands[scene.seat], move))
        move = 0
    while passing(scene):
        cards, move = move or choose_pass(scene, hands[scene.seat]), 0
        hands[scene.seat] ^= cards
        hands[partner_of(scene.seat)] ^= cards
        scene = after_pass(scene, cards)
    return _play_cards(policy, scene, hands, move, styles)


@uncounted
def _leaned(policy: Policy, scene: Scene, hand: Cards, bid: int) -> int:
    """A leaning of half a trick adds one on half of all hands."""
    leaning = policy.leanings[scene.seat]
    if bid == NIL or leaning == 0:
        return bid
    leaned = bid + floor(leaning + hand % 97 / 97)
    return max(legal_bids(scene, hand)[1], min(leaned, room_to_bid(scene)))


@uncounted
def _play_cards(policy: Policy, scene: Scene, hands: Numbers, card: Cards, styles: Tally) -> Scene:
    while scene.out:
        hand = hands[scene.seat]
        card = card or legal_cards(scene, hand)
        if card != lowest(card):
            style = tally(styles, scene.seat)
            # A newcomer cannot be counted on to cover its partner's nil.
            if style == NOVICE and not on_nil(scene, scene.seat):
                card = card_by_habit(scene, card, thrifty=True)
            elif style != THINKS:
                card = card_by_thumb(scene, hand)
            else:
                best = best_scored(policy, score_cards(policy, scene, hand))
                card = card_from(scene, policy.moves[best])
        hands[scene.seat] = hand ^ card
        scene, card = after_card(scene, card), 0
    return scene
