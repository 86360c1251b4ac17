"""Bidding by counting the hand. The weights here and in the card play come from self-play."""

from games.bots.kernel import compilable, outlined
from games.bots.kernel.bits import (
    SIDE_SUITS,
    TOP_TRUMP,
    TRUMPS,
    Cards,
    above,
    below,
    count,
    highest,
    lowest,
)
from games.bots.kernel.reading import Offer, best_offer, bid_nil, contract, height, unseen
from games.bots.kernel.scene import (
    NIL,
    SEAT_COUNT,
    Scene,
    legal_bids,
    partner_has_bid,
    partner_of,
    tally,
)
from games.bots.kernel.setup import SUICIDE, WHIZ
from games.engine.rules import TRICKS_PER_HAND
from games.engine.scoring import BIG_CONTRACT

TWO_TOP_TRUMPS = TOP_TRUMP | TOP_TRUMP >> 1
#: The six best trumps, whichever cards the variant puts there.
TRUMP_HONOURS = TRUMPS & -(TOP_TRUMP >> 5)
#: What each card from a nil partner adds to a hand.
TRICKS_PER_CARD_PASSED = 0.4
#: The value of a Nil for which the weights were tuned.
USUAL_NIL_POINTS = 100


@compilable
def choose_bid(scene: Scene, hand: Cards) -> int:
    margin = nil_margin(scene, hand, scene.setup.nil_pass)
    return bid_on_count(scene, hand, estimate(scene, hand), margin)


@compilable
def bid_on_count(scene: Scene, hand: Cards, tricks: float, margin: float) -> int:
    may_nil, least, most = legal_bids(scene, hand)
    if most == 0 or (may_nil and margin > 0):
        return NIL
    bid = int(tricks + 1 / 2)
    if scene.setup.ten_for_200 and partner_has_bid(scene):
        to_ten = BIG_CONTRACT - contract(scene, scene.seat)
        if tricks > to_ten - 0.9:
            bid = max(bid, to_ten)
    return max(least, min(bid, room_to_bid(scene), most))


@compilable
def room_to_bid(scene: Scene) -> int:
    """The bid that would take the team's contract to every trick."""
    return TRICKS_PER_HAND - contract(scene, scene.seat)


@outlined
def estimate(scene: Scene, hand: Cards) -> float:
    """The tricks that `hand` is worth bidding: fewer when the others have claimed many."""
    claimed = contract(scene, 0) + contract(scene, 1)
    tricks = count_tricks(scene, hand) + 0.3 * scene.auction.made - 0.11 * claimed
    if scene.auction.made == SEAT_COUNT - 1:
        tricks -= 0.5 * min(2, max(0, claimed + tricks - 12.3))
    return tricks + _from_nil_partner(scene)


@compilable
def _from_nil_partner(scene: Scene) -> float:
    """The tricks that come with the partner's pass, and in Suicide with the cards it must duck."""
    setup, partner = scene.setup, partner_of(scene.seat)
    if setup.bidding == SUICIDE:
        return 0.7 + TRICKS_PER_CARD_PASSED * setup.nil_pass
    if not (partner_has_bid(scene) and bid_nil(scene, partner)):
        return 0.0
    size = setup.blind_nil_pass if tally(scene.auction.blind, partner) else setup.nil_pass
    return TRICKS_PER_CARD_PASSED * size


@compilable
def count_tricks(scene: Scene, hand: Cards) -> float:
    trumps = count(hand & TRUMPS)
    honours = _trump_honours(scene, hand)
    length = 0.38 * max(0, trumps - count(scene.setup.deck & TRUMPS) / 4 + 1.1)
    side, ruffs = 0.0, 0.0
    for suit in SIDE_SUITS:
        side += _side_honours(scene, hand, suit)
        ruffs += 0.4 * max(0, 3 - count(hand & suit))
    small_trumps = max(0, trumps - 1.3 * honours - length)
    return honours + length + side + min(ruffs, 0.5 * small_trumps) - 0.05


@compilable
def _trump_honours(scene: Scene, hand: Cards) -> float:
    """A trick for each top trump, and a little less for every higher one that is missing."""
    tricks, honours = 0.0, hand & TRUMP_HONOURS
    while honours:
        card = lowest(honours)
        honours ^= card
        missing = count(above(unseen(scene, hand, TRUMPS), card))
        guarded = count(below(hand & TRUMPS, card)) >= missing
        tricks += max(0, (0.96 if guarded else 0.85) - 0.21 * missing) if missing else 1
    return tricks


@compilable
def _side_honours(scene: Scene, hand: Cards, suit: Cards) -> float:
    """Aces, and guarded kings and queens. The fewer cards the others hold, the sooner they ruff."""
    ace, length = highest(suit), count(hand & suit)
    others = count(unseen(scene, hand, suit))
    tricks = 0.0
    if hand & ace:
        tricks += 0.86 - 0.15 * max(0, 9 - others)
    if hand & ace >> 1 and length >= 2:
        tricks += max(0, 0.6 - 0.1 * max(0, 10 - others))
    if hand & ace >> 2 and length >= 3:
        tricks += max(0, 0.35 - 0.1 * max(0, 10 - others))
    return tricks


@outlined
def nil_margin(scene: Scene, hand: Cards, to_pass: int) -> float:
    """Above zero when `hand` suits Nil, which a strong partner helps and a good hand wastes."""
    partner = partner_of(scene.seat)
    if hand & scene.setup.jokers or (partner_has_bid(scene) and bid_nil(scene, partner)):
        return -10
    kept = without_dangers(scene, hand, to_pass)
    if kept & TWO_TOP_TRUMPS:
        return -10
    tricks = count_tricks(scene, kept)
    margin = 1.35 - 0.42 * tricks - danger(scene, kept, TRUMPS)
    for suit in SIDE_SUITS:
        margin += 0.2 * max(0, 3 - count(kept & suit)) - danger(scene, kept, suit)
    if partner_has_bid(scene):
        margin += 0.14 * (tally(scene.auction.bids, partner) - 3)
    # The cards that are passed help the partner to cover.
    return margin + 0.1 * to_pass + _house_bias(scene, hand, tricks)


@compilable
def _house_bias(scene: Scene, hand: Cards, tricks: float) -> float:
    """How much the table's rules favour Nil over the other bids. Under the default ones, 0."""
    setup = scene.setup
    if setup.bidding == SUICIDE:
        # Otherwise the partner must bid Nil, so this hand need only be fitter than most.
        return 1.9 - 0.8 * setup.nil_pass
    bias = 0.2 * max(1.0, tricks) * (1 - USUAL_NIL_POINTS / setup.nil_points)
    if setup.bidding == WHIZ:
        bias += 0.3 * max(0.0, count(hand & TRUMPS) - tricks)
    if not partner_has_bid(scene):
        bias -= 0.15 * max(0, setup.min_contract - 3)  # which the partner must then bid alone
    return bias


@compilable
def without_dangers(scene: Scene, hand: Cards, number: int) -> Cards:
    """`hand` less the `number` of cards that a nil would most like to pass."""
    for _ in range(number):
        hand ^= best_offer(_dangerous_card, scene, hand, hand)
    return hand


@compilable
def _dangerous_card(scene: Scene, hand: Cards, suit: Cards) -> Offer:
    """A high trump, or the top of a side suit that is high and short enough to be rid of."""
    card, length = highest(hand & suit), count(hand & suit)
    if suit != TRUMPS:
        return card, danger(scene, hand, suit) / (0.7 + 0.3 * length)
    if card & TWO_TOP_TRUMPS:
        return card, 100.0
    return card, 4 * height(scene, hand, card) ** 3 + 0.65 * max(0, length - 3)


@compilable
def danger(scene: Scene, hand: Cards, suit: Cards) -> float:
    """How hard it will be to lose every trick in `suit`.

    A side suit's lowest cards matter most, since the rest can be thrown away. A trump never can.
    """
    cards = hand & suit
    total, weight = 0.0, 0.8 if suit == TRUMPS else 2.8
    while cards:
        card = lowest(cards)
        cards ^= card
        total += weight * height(scene, hand, card) ** 3
        weight *= 0.78 if suit == TRUMPS else 0.33
    if suit == TRUMPS:
        total += 0.65 * max(0, count(hand & suit) - 3)
    return total
