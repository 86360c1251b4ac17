"""Playing to take tricks."""

from games.bots.kernel import compilable
from games.bots.kernel.bits import TRUMPS, Cards, above, below, count, highest, lowest
from games.bots.kernel.reading import (
    Offer,
    best_offer,
    bid_nil,
    height,
    masters,
    may_hold,
    need,
    own_need,
    partner_holds,
    stands_up,
    unseen,
    will_ruff,
)
from games.bots.kernel.table import Table, left_of, partner_of, right_of, winners


@compilable
def take(table: Table, hand: Cards, legal: Cards) -> Cards:
    if table.trick.size == 0:
        return best_offer(_lead, table, hand, legal)
    card = _contest(table, hand, winners(table, legal))
    if card:
        return card
    return lowest(legal) if legal & table.trick.led else best_offer(_discard, table, hand, legal)


@compilable
def _contest(table: Table, hand: Cards, winning: Cards) -> Cards:
    """The card with which to try for the trick, or 0 to let it go."""
    if not winning or partner_is_winning(table, hand):
        return 0
    cheapest, second_hand = lowest(winning), table.trick.size == 1
    if not cheapest & table.trick.led:
        return _ruff(table, hand, winning)
    if stands_up(table, hand, cheapest):
        return cheapest
    if table.trick.led == TRUMPS and second_hand:
        return 0  # a top trump will take a trick whenever it is played
    if will_ruff(table, hand, left_of(table.seat), table.trick.led):
        return 0 if partner_holds(table) else cheapest
    sure = masters(table, hand, table.trick.led) & winning
    if sure:
        return lowest(sure)
    if second_hand:
        return 0
    best = highest(winning)
    shut_out = above(below(unseen(table, hand, table.trick.led), best), table.trick.top)
    return best if shut_out or not partner_holds(table) else 0


@compilable
def _ruff(table: Table, hand: Cards, trumps: Cards) -> Cards:
    """Low as a rule, high from a short holding that would be overruffed, or 0 to discard."""
    if table.trick.size == 1 and hand & ~TRUMPS and _partner_ruffs(table, hand, table.trick.led):
        return 0  # the partner plays last, and one trump is enough
    if count(hand & TRUMPS) <= 3 and not stands_up(table, hand, lowest(trumps)):
        return highest(trumps)
    return lowest(trumps)


@compilable
def _partner_ruffs(table: Table, hand: Cards, suit: Cards) -> bool:
    partner = partner_of(table.seat)
    return will_ruff(table, hand, partner, suit) and not bid_nil(table, partner)


@compilable
def partner_is_winning(table: Table, hand: Cards) -> bool:
    """Whether the partner's card should take the trick, and count toward the contract."""
    return (
        partner_holds(table)
        and not bid_nil(table, partner_of(table.seat))
        and stands_up(table, hand, table.trick.top)
    )


@compilable
def _lead(table: Table, hand: Cards, suit: Cards) -> Offer:
    return _lead_trump(table, hand) if suit == TRUMPS else _lead_side_suit(table, hand, suit)


@compilable
def _lead_trump(table: Table, hand: Cards) -> Offer:
    """Draw trumps from length, or toward a partner who has tricks to come."""
    seat, held, others = table.seat, hand & TRUMPS, unseen(table, hand, TRUMPS)
    if not (
        may_hold(table, hand, left_of(seat), TRUMPS)
        or may_hold(table, hand, right_of(seat), TRUMPS)
    ):
        return lowest(held), -5.5
    merit = 4.0 * (count(held) - count(others) / 3) + 2.4 * own_need(table, partner_of(seat))
    merit -= 1.3 * need(table, left_of(seat)) + 4.0
    return highest(held) if held > others else lowest(held), merit


@compilable
def _lead_side_suit(table: Table, hand: Cards, suit: Cards) -> Offer:
    """Cash a master before it is ruffed, give the partner a ruff, or work toward one."""
    seat, held, others = table.seat, hand & suit, unseen(table, hand, suit)
    partner_ruffs = _partner_ruffs(table, hand, suit)
    if will_ruff(table, hand, right_of(seat), suit):
        return lowest(held), -3.0
    if will_ruff(table, hand, left_of(seat), suit):
        return lowest(held), 7.0 if partner_ruffs else -0.5
    if held > others:
        return highest(held), 4.5 - 0.55 * count(others)
    if partner_ruffs:
        return lowest(held), 7.0
    merit = 2.0 * max(0, 3 - count(held)) if hand & TRUMPS else 0
    second_best = above(held, highest(others ^ highest(others)))
    if count(second_best) > 1:
        return highest(held), merit + 2.0  # drives out the master and leaves one of ours
    return lowest(held), merit


@compilable
def _discard(table: Table, hand: Cards, suit: Cards) -> Offer:
    """Shorten a suit to ruff it, or with no trumps throw from length. Keep an honour's guards."""
    held, others = hand & suit, unseen(table, hand, suit)
    if suit == TRUMPS:
        return lowest(held), -100
    merit = count(held) * (-1.7 if hand & TRUMPS else 0.5)
    if count(above(others, highest(held))) == count(held) - 1:
        merit -= 2.5
    return lowest(held), merit - 2.0 * height(table, hand, lowest(held))
