"""The exchange after a nil: dangerous cards go to the partner, and safe ones come back."""

from games.bots.kernel import compilable, outlined
from games.bots.kernel.bidding import without_dangers
from games.bots.kernel.bits import TRUMPS, Cards, count, lowest
from games.bots.kernel.reading import Offer, best_offer, bid_nil, height
from games.bots.kernel.scene import Scene, tally


@outlined
def choose_pass(scene: Scene, hand: Cards) -> Cards:
    size = tally(scene.auction.to_pass, scene.seat)
    if bid_nil(scene, scene.seat):
        return hand ^ without_dangers(scene, hand, size)
    kept = hand
    for _ in range(size):
        kept ^= best_offer(_safe_card, scene, kept, kept)
    return hand ^ kept


@compilable
def _safe_card(scene: Scene, hand: Cards, suit: Cards) -> Offer:
    """A low side card, best from a short suit, which this hand can then ruff to cover the nil."""
    card = lowest(hand & suit)
    merit = -10 * height(scene, hand, card) - 0.3 * count(hand & suit)
    return card, merit - 6.0 if suit == TRUMPS else merit
