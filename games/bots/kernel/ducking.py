"""Playing to lose tricks: for a nil, or to keep clear of bags."""

from games.bots.kernel import compilable
from games.bots.kernel.bidding import danger
from games.bots.kernel.bits import TRUMPS, Cards, count, highest, lowest
from games.bots.kernel.reading import (
    Offer,
    best_offer,
    height,
    is_last,
    on_nil,
    partners_cards,
    unseen,
)
from games.bots.kernel.scene import Scene, winners


@compilable
def duck(scene: Scene, hand: Cards, legal: Cards) -> Cards:
    if scene.trick.size == 0:
        return best_offer(_lead, scene, hand, legal)
    losers = legal & ~winners(scene, legal)
    if not losers:
        return lowest(legal) if _may_be_overtaken(scene, hand, lowest(legal)) else highest(legal)
    if losers & (scene.trick.led | TRUMPS):
        return highest(losers)
    return best_offer(_discard, scene, hand, losers)


@compilable
def _may_be_overtaken(scene: Scene, hand: Cards, card: Cards) -> bool:
    """If not, the trick may as well be taken with the card that is hardest to get rid of."""
    return not is_last(scene) and (on_nil(scene, scene.seat) or height(scene, hand, card) < 0.15)


@compilable
def _lead(scene: Scene, hand: Cards, suit: Cards) -> Offer:
    card = lowest(hand & suit)
    merit = -10 * height(scene, hand, card) + 0.3 * count(hand & suit)
    if partners_cards(scene, hand) & suit > card and on_nil(scene, scene.seat):
        merit += 2.0  # the partner was passed a card that covers it
    return card, merit - 2.0 if suit == TRUMPS else merit


@compilable
def _discard(scene: Scene, hand: Cards, suit: Cards) -> Offer:
    # A suit that nobody else holds cannot be led at this hand.
    return highest(hand & suit), danger(scene, hand, suit) if unseen(scene, hand, suit) else 0
