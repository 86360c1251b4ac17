"""How well a guessed hand explains one move of its seat. No move rules a hand out.

Each move has a fit for each style of player: one who thinks, and so mostly bids and plays as the
learned policy would, one who keeps to the rules of thumb, and a newcomer.
"""

from math import exp

from games.bots.kernel import compilable, outlined, uncounted
from games.bots.kernel.bidding import (
    TRICKS_PER_CARD_PASSED,
    bid_on_count,
    estimate,
    nil_margin,
    room_to_bid,
)
from games.bots.kernel.bits import Cards, count, lowest
from games.bots.kernel.learned import Policy, card_by_thumb, score_bids, score_cards, to_chances
from games.bots.kernel.novice import card_by_habit, takes_care
from games.bots.kernel.reading import tricks_left
from games.bots.kernel.scene import BLIND_NIL, NIL, Scene, legal_bids, legal_cards, winners
from games.bots.kernel.setup import FREE, bids_count_trumps
from games.engine.rules import TRICKS_PER_HAND

#: How likely a move is from a player of each style.
Fits = tuple[float, float, float]

#: How far from the count of their hand people bid, in tricks.
BID_SPREAD = 0.6
#: How quickly a Nil grows unlikely as the hand grows unfit for one.
NIL_SHARPNESS = 2.5
#: A player who thinks, and is free to choose, wants a Nil to pay clearly. Fitted to self-play: the
#: margin that it asks, how sharply, and how far the policy's score must then favour the Nil.
FREE_NIL_MARGIN, FREE_NIL_SHARPNESS, FREE_NIL_SCORE = 0.4, 4.0, 6.0
#: How much worse a nil's hand may be, even after its pass, when it was not chosen for its cards.
UNCHOSEN_NIL_SLACK = 1.5
#: The weight of a wild bid, so that no bid rules out every deal. It falls with each trick from the
#: count, or a rare strong hand would be drowned by all the ordinary ones that do not fit at all.
WILD_BID, WILD_FALL = 0.05, 1.6
#: The weight of a Nil that makes no sense, and of not bidding one that is plain.
WILD_NIL, MISSED_NIL = 0.0003, 0.1
#: The share of its bids that a player who thinks makes as the policy would, and how surely.
POLICY_BIDS, BID_SHARPNESS = 0.8, 1.0
#: A player who thinks keeps closely to the policy in the first trick, and less so by the last.
FIRST_SHARPNESS, LAST_SHARPNESS = 1.8, 0.7
#: It plays these shares of its cards in other ways.
RULE_CARDS, RANDOM_CARDS = 0.1, 0.08
#: How often a player takes any of its equal cards, and not the usual one.
ANY_EQUAL = 0.2
#: How often a player who keeps to the rules of thumb departs from them.
SLIPS = 0.05
#: The shares of a newcomer's cards that follow each set of habits. The rest could be any.
LAVISH_CARDS, THRIFTY_CARDS = 0.45, 0.43


@outlined
def bid_fits(policy: Policy, scene: Scene, hand: Cards, bid: int, passed: int) -> Fits:
    """`hand` is as it was dealt, or else as it was after an exchange of `passed` cards."""
    leaning = policy.leanings[scene.seat]
    tricks = estimate(scene, hand) + leaning
    margin = nil_margin(scene, hand, 0 if passed else scene.setup.nil_pass)
    counts = _fit_to_count(scene, hand, bid, passed, tricks, margin)
    if passed or bid == BLIND_NIL:
        return counts, counts, counts
    by_rule = bid_on_count(scene, hand, tricks, margin) == bid
    thinks, keeps = counts, by_rule + SLIPS * (counts - by_rule)
    # The policy has no leaning, so it says little of a seat that has one.
    share = POLICY_BIDS * (1 - 2 * abs(leaning))
    if share > 0 and scene.setup.bidding == FREE:
        thinks += share * (_policys_chance(policy, scene, hand, bid, tricks, margin) - thinks)
    return thinks, keeps, counts


@compilable
def _policys_chance(
    policy: Policy, scene: Scene, hand: Cards, bid: int, tricks: float, margin: float
) -> float:
    size = score_bids(policy, scene, hand, tricks, margin)
    if policy.moves[0] == NIL:
        policy.scores[0] -= FREE_NIL_SCORE
    to_chances(policy, size, BID_SHARPNESS)
    for nth in range(size):
        if policy.moves[nth] == bid:
            return float(policy.scores[nth])
    return 0.0


@compilable
def _fit_to_count(
    scene: Scene, hand: Cards, bid: int, passed: int, tricks: float, margin: float
) -> float:
    may_nil, least, most = legal_bids(scene, hand)
    nil, fit = bid in (NIL, BLIND_NIL), 1.0
    chosen = bid != BLIND_NIL and may_nil and most > 0
    # In Whiz and Suicide, a seat that could have bid Nil says much by not doing so.
    declined = chosen and not passed and scene.setup.bidding != FREE
    if (chosen or passed > 0) if nil else declined:
        odds = NIL_SHARPNESS * (margin if chosen else margin + UNCHOSEN_NIL_SLACK)
        if chosen and not passed and scene.setup.bidding == FREE:
            odds = FREE_NIL_SHARPNESS * (margin - FREE_NIL_MARGIN)
        chance = 1 / (1 + exp(-odds))
        fit = WILD_NIL + chance if nil else 1 + MISSED_NIL - chance
    if nil or bids_count_trumps(scene.setup):
        return fit
    expected = max(least, min(tricks - TRICKS_PER_CARD_PASSED * passed, room_to_bid(scene)))
    spread, error = BID_SPREAD + 0.1 * passed, abs(bid - expected)
    wild = WILD_BID * exp(-WILD_FALL * error)
    return fit * (wild + exp(-((error / spread) ** 2) / 2)) / (2.5 * spread)


@uncounted
def card_fits(policy: Policy, scene: Scene, hand: Cards, card: Cards) -> Fits:
    legal = legal_cards(scene, hand)
    if legal == lowest(legal):
        return 1.0, 1.0, 1.0
    size, played = score_cards(policy, scene, hand), 0
    to_chances(policy, size, card_sharpness(scene))
    for nth in range(size):
        played = nth if policy.moves[nth] & card else played
    run, thumb = int(policy.moves[played]), card_by_thumb(scene, hand)
    lavish = thumb if takes_care(scene) else card_by_habit(scene, legal, thrifty=False)
    thrifty = card_by_habit(scene, legal, thrifty=True)
    which = (1 - ANY_EQUAL) * (card == usual_card(scene, run, thumb)) + ANY_EQUAL / count(run)
    by_rule, any_card = (thumb & run != 0) * which, 1 / count(legal)
    thinks = (1 - RULE_CARDS - RANDOM_CARDS) * policy.scores[played] * which
    thinks += RULE_CARDS * by_rule + RANDOM_CARDS * any_card
    by_habit = LAVISH_CARDS * (lavish & run != 0) + THRIFTY_CARDS * (thrifty & run != 0)
    novice = by_habit / count(run) + (1 - LAVISH_CARDS - THRIFTY_CARDS) * any_card
    return thinks, by_rule + SLIPS * (any_card - by_rule), novice


@compilable
def card_sharpness(scene: Scene) -> float:
    return (
        LAST_SHARPNESS
        + (FIRST_SHARPNESS - LAST_SHARPNESS) * (tricks_left(scene) / TRICKS_PER_HAND) ** 3
    )


@compilable
def usual_card(scene: Scene, run: Cards, thumb: Cards) -> Cards:
    """Of equal cards. Whoever wins a trick with the king seldom has the queen."""
    wins = scene.trick.size > 0 and winners(scene, run) != 0
    return thumb if thumb & run and not wins else lowest(run)
