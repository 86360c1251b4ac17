"""Playing to take tricks."""

from games.bots.kernel import compilable
from games.bots.kernel.bits import TRUMPS, Cards, above, below, count, highest, lowest
from games.bots.kernel.reading import (
    Offer,
    best_offer,
    height,
    masters,
    may_hold,
    need,
    own_need,
    partner_holds,
    plays_for_contract,
    stands_up,
    unseen,
    will_ruff,
)
from games.bots.kernel.scene import Scene, left_of, partner_of, right_of, winners


@compilable
def take(scene: Scene, hand: Cards, legal: Cards) -> Cards:
    if scene.trick.size == 0:
        return best_offer(_lead, scene, hand, legal)
    card = _contest(scene, hand, winners(scene, legal))
    if card:
        return card
    return lowest(legal) if legal & scene.trick.led else best_offer(_discard, scene, hand, legal)


@compilable
def _contest(scene: Scene, hand: Cards, winning: Cards) -> Cards:
    """The card with which to try for the trick, or 0 to let it go."""
    if not winning or partner_is_winning(scene, hand):
        return 0
    cheapest, second_hand = lowest(winning), scene.trick.size == 1
    if not cheapest & scene.trick.led:
        return _ruff(scene, hand, winning)
    if stands_up(scene, hand, cheapest):
        return cheapest
    if scene.trick.led == TRUMPS and second_hand:
        return 0  # a top trump will take a trick whenever it is played
    if will_ruff(scene, hand, left_of(scene.seat), scene.trick.led):
        return 0 if partner_holds(scene) else cheapest
    sure = masters(scene, hand, scene.trick.led) & winning
    if sure:
        return lowest(sure)
    if second_hand:
        return 0
    best = highest(winning)
    shut_out = above(below(unseen(scene, hand, scene.trick.led), best), scene.trick.top)
    return best if shut_out or not partner_holds(scene) else 0


@compilable
def _ruff(scene: Scene, hand: Cards, trumps: Cards) -> Cards:
    """Low as a rule, high from a short holding that would be overruffed, or 0 to discard."""
    if scene.trick.size == 1 and hand & ~TRUMPS and _partner_ruffs(scene, hand, scene.trick.led):
        return 0  # the partner plays last, and one trump is enough
    if count(hand & TRUMPS) <= 3 and not stands_up(scene, hand, lowest(trumps)):
        return highest(trumps)
    return lowest(trumps)


@compilable
def _partner_ruffs(scene: Scene, hand: Cards, suit: Cards) -> bool:
    partner = partner_of(scene.seat)
    return will_ruff(scene, hand, partner, suit) and plays_for_contract(scene, partner)


@compilable
def partner_is_winning(scene: Scene, hand: Cards) -> bool:
    """Whether the partner's card should take the trick, and count toward the contract."""
    return (
        partner_holds(scene)
        and plays_for_contract(scene, partner_of(scene.seat))
        and stands_up(scene, hand, scene.trick.top)
    )


@compilable
def _lead(scene: Scene, hand: Cards, suit: Cards) -> Offer:
    return _lead_trump(scene, hand) if suit == TRUMPS else _lead_side_suit(scene, hand, suit)


@compilable
def _lead_trump(scene: Scene, hand: Cards) -> Offer:
    """Draw trumps from length, or toward a partner who has tricks to come."""
    seat, held, others = scene.seat, hand & TRUMPS, unseen(scene, hand, TRUMPS)
    if not (
        may_hold(scene, hand, left_of(seat), TRUMPS)
        or may_hold(scene, hand, right_of(seat), TRUMPS)
    ):
        return lowest(held), -5.5
    merit = 4.0 * (count(held) - count(others) / 3) + 2.4 * own_need(scene, partner_of(seat))
    merit -= 1.3 * need(scene, left_of(seat)) + 4.0
    return highest(held) if held > others else lowest(held), merit


@compilable
def _lead_side_suit(scene: Scene, hand: Cards, suit: Cards) -> Offer:
    """Cash a master before it is ruffed, give the partner a ruff, or work toward one."""
    seat, held, others = scene.seat, hand & suit, unseen(scene, hand, suit)
    partner_ruffs = _partner_ruffs(scene, hand, suit)
    if will_ruff(scene, hand, right_of(seat), suit):
        return lowest(held), -3.0
    if will_ruff(scene, hand, left_of(seat), suit):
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
def _discard(scene: Scene, hand: Cards, suit: Cards) -> Offer:
    """Shorten a suit to ruff it, or with no trumps throw from length. Keep an honour's guards."""
    held, others = hand & suit, unseen(scene, hand, suit)
    if suit == TRUMPS:
        return lowest(held), -100
    merit = count(held) * (-1.7 if hand & TRUMPS else 0.5)
    if count(above(others, highest(held))) == count(held) - 1:
        merit -= 2.5
    return lowest(held), merit - 2.0 * height(scene, hand, lowest(held))
