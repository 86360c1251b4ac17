"""How well a guessed hand explains one move of its seat. No move rules a hand out.

Each move has two fits, one for each kind of player: one who thinks, and so bids near the count of
its hand and mostly plays as the learned policy would, and one who keeps to the rules of thumb.
"""

from math import exp

from games.bots.kernel import compilable, uncounted
from games.bots.kernel.bidding import (
    TRICKS_PER_CARD_PASSED,
    bid_on_count,
    estimate,
    nil_margin,
    room_to_bid,
)
from games.bots.kernel.bits import Cards, count, lowest
from games.bots.kernel.learned import Policy, card_by_thumb, score_cards, to_chances
from games.bots.kernel.scene import BLIND_NIL, NIL, Scene, legal_bids, legal_cards
from games.bots.kernel.setup import FREE, bids_count_trumps

#: How likely a move is from a player who thinks, and from one who keeps to the rules of thumb.
Fits = tuple[float, float]

#: How far from the count of their hand people bid, in tricks.
BID_SPREAD = 0.6
#: How quickly a Nil grows unlikely as the hand grows unfit for one.
NIL_SHARPNESS = 2.5
#: How much worse a nil's hand may be, even after its pass, when it was not chosen for its cards.
UNCHOSEN_NIL_SLACK = 1.5
#: The weight of a bid that makes no sense at all, so that no bid can rule out every deal.
WILD_BID = 0.01
#: A player who thinks is less sure of its cards than the policy is,
CARD_SHARPNESS = 0.6
#: and plays these shares of them in other ways.
RULE_CARDS, RANDOM_CARDS = 0.2, 0.1
#: How often a player who keeps to the rules of thumb departs from them.
SLIPS = 0.05


@compilable
def bid_fits(scene: Scene, hand: Cards, bid: int, passed: int) -> Fits:
    """`hand` is as it was dealt, or else as it was after an exchange of `passed` cards."""
    tricks, margin = estimate(scene, hand), -1.0
    if bid in (NIL, BLIND_NIL) or scene.setup.bidding != FREE:
        margin = nil_margin(scene, hand, 0 if passed else scene.setup.nil_pass)
    thinks = _fit_to_count(scene, hand, bid, passed, tricks, margin)
    if passed or bid == BLIND_NIL:
        return thinks, thinks
    by_rule = bid_on_count(scene, hand, tricks, margin) == bid
    return thinks, by_rule + SLIPS * (thinks - by_rule)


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
        chance = 1 / (1 + exp(-NIL_SHARPNESS * (margin if chosen else margin + UNCHOSEN_NIL_SLACK)))
        fit = WILD_BID / 10 + chance if nil else 1 + 10 * WILD_BID - chance
    if nil or bids_count_trumps(scene.setup):
        return fit
    expected = max(least, min(tricks - TRICKS_PER_CARD_PASSED * passed, room_to_bid(scene)))
    spread = BID_SPREAD + 0.1 * passed
    return fit * (WILD_BID + exp(-(((bid - expected) / spread) ** 2) / 2)) / (2.5 * spread)


@uncounted
def card_fits(policy: Policy, scene: Scene, hand: Cards, card: Cards) -> Fits:
    """A card is told apart from its equals only by chance."""
    legal = legal_cards(scene, hand)
    if legal == lowest(legal):
        return 1.0, 1.0
    size, played = score_cards(policy, scene, hand), 0
    to_chances(policy, size, CARD_SHARPNESS)
    for nth in range(size):
        played = nth if policy.moves[nth] & card else played
    run = policy.moves[played]
    by_rule, any_card = (card_by_thumb(scene, hand) & run != 0) / count(run), 1 / count(legal)
    thinks = (1 - RULE_CARDS - RANDOM_CARDS) * policy.scores[played] / count(run)
    thinks += RULE_CARDS * by_rule + RANDOM_CARDS * any_card
    return thinks, by_rule + SLIPS * (any_card - by_rule)
