"""Playing beside somebody else's nil: covering the partner's, and attacking an opponent's."""

from games.bots.kernel import compilable
from games.bots.kernel.bits import TRUMPS, Cards, above, count, highest, lowest
from games.bots.kernel.reading import (
    Offer,
    best_offer,
    contract_open,
    contract_wins_game,
    height,
    may_hold,
    need,
    on_nil,
    partner_holds,
    tricks_left,
    unseen,
    will_ruff,
    yet_to_play,
)
from games.bots.kernel.table import Table, left_of, partner_of, winners


@compilable
def cover(table: Table, hand: Cards, legal: Cards) -> Cards:
    """The card that protects the partner's nil, or 0 if this trick is no threat to it."""
    if table.trick.size == 0:
        return best_offer(_lead_to_cover, table, hand, legal)
    winning, led, partner = winners(table, legal), table.trick.led, partner_of(table.seat)
    if partner_holds(table):
        return lowest(winning)
    threats = above(_suspects(table, hand, partner, led), table.trick.top)
    if not (threats and yet_to_play(table, partner)):
        return 0
    return lowest(above(winning, highest(threats))) or highest(winning)


@compilable
def _suspects(table: Table, hand: Cards, bidder: int, suit: Cards) -> Cards:
    """The cards of `suit` that a nil bidder may still hold, to judge by its play."""
    if not may_hold(table, hand, bidder, suit):
        return 0
    return unseen(table, hand, suit) & ~table.denied[bidder & 1]


@compilable
def _lead_to_cover(table: Table, hand: Cards, suit: Cards) -> Offer:
    """Best is a suit on which the partner can discard, and then a high card from length."""
    held = hand & suit
    master = held > unseen(table, hand, suit)
    suspects = _suspects(table, hand, partner_of(table.seat), suit)
    if not suspects:
        card = highest(held) if master and contract_open(table, table.seat) else lowest(held)
        return card, 12.0 if suit == TRUMPS else 21.0
    merit = 10 * height(table, hand, highest(held)) + 0.7 * count(held)
    enough = lowest(above(held, highest(suspects)))
    if enough:
        merit += 6.5
    return enough or highest(held), merit + 3.0 if suit == TRUMPS else merit


@compilable
def attacks_nil(table: Table) -> bool:
    """Whether an opponent's nil is alive, and worth more than the tricks given up to chase it."""
    seat = table.seat
    if on_nil(table, partner_of(seat)) or not on_nil(table, _quarry(table)):
        return False
    if not contract_open(table, seat):
        return True
    return need(table, seat) < tricks_left(table) and not contract_wins_game(table)


@compilable
def _quarry(table: Table) -> int:
    left = left_of(table.seat)
    return left if on_nil(table, left) else partner_of(left)


@compilable
def lead_at_nil(table: Table, hand: Cards, suit: Cards) -> Offer:
    """A low card of a suit that the nil must follow, best where its partner cannot help."""
    card, quarry = lowest(hand & suit), _quarry(table)
    suspects = _suspects(table, hand, quarry, suit)
    if not above(suspects, card):
        return card, -20.0 if suspects else -34.0
    merit = -10 * height(table, hand, card) - 0.8 * count(hand & suit) - 0.6 * count(suspects)
    if will_ruff(table, hand, partner_of(quarry), suit):
        merit -= 6.0
    elif not may_hold(table, hand, partner_of(quarry), suit):
        merit += 2.0
    return card, merit - 10.0 if suit == TRUMPS else merit


@compilable
def nil_is_exposed(table: Table, hand: Cards) -> bool:
    """Whether an opponent's nil holds the trick, or may have to if it is kept low."""
    _, led, top, holder = table.trick
    if on_nil(table, holder):
        return True
    quarry = _quarry(table)
    suspects = _suspects(table, hand, quarry, led)
    if not (yet_to_play(table, quarry) and above(suspects, top)):
        return False
    # When the nil plays last, its partner can still cover: wait only on a fair chance.
    return quarry == left_of(table.seat) or count(above(suspects, top)) > 0.2 * count(suspects)
