"""Playing to lose tricks: for a nil, or to keep clear of bags."""

from games.bots.kernel import compilable
from games.bots.kernel.bidding import danger
from games.bots.kernel.bits import TRUMPS, Cards, count, highest, lowest
from games.bots.kernel.reading import Offer, best_offer, height, is_last, on_nil, unseen
from games.bots.kernel.table import Table, winners


@compilable
def duck(table: Table, hand: Cards, legal: Cards) -> Cards:
    if table.trick.size == 0:
        return best_offer(_lead, table, hand, legal)
    losers = legal & ~winners(table, legal)
    if not losers:
        return lowest(legal) if _may_be_overtaken(table, hand, lowest(legal)) else highest(legal)
    if losers & (table.trick.led | TRUMPS):
        return highest(losers)
    return best_offer(_discard, table, hand, losers)


@compilable
def _may_be_overtaken(table: Table, hand: Cards, card: Cards) -> bool:
    """If not, the trick may as well be taken with the card that is hardest to get rid of."""
    return not is_last(table) and (on_nil(table, table.seat) or height(table, hand, card) < 0.15)


@compilable
def _lead(table: Table, hand: Cards, suit: Cards) -> Offer:
    card = lowest(hand & suit)
    merit = -10 * height(table, hand, card) + 0.3 * count(hand & suit)
    return card, merit - 2.0 if suit == TRUMPS else merit


@compilable
def _discard(table: Table, hand: Cards, suit: Cards) -> Offer:
    # A suit that nobody else holds cannot be led at this hand.
    return highest(hand & suit), danger(table, hand, suit) if unseen(table, hand, suit) else 0
