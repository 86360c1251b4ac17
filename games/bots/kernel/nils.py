"""Playing beside somebody else's nil: covering the partner's, and attacking an opponent's."""

from games.bots.kernel import compilable
from games.bots.kernel.bits import TRUMPS, Cards, above, below, count, highest, lowest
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
    partners_cards,
    tricks_left,
    unseen,
    will_ruff,
    yet_to_play,
)
from games.bots.kernel.scene import Scene, left_of, partner_of, winners


@compilable
def cover(scene: Scene, hand: Cards, legal: Cards) -> Cards:
    """The card that protects the partner's nil, or 0 if this trick is no threat to it."""
    if scene.trick.size == 0:
        return best_offer(_lead_to_cover, scene, hand, legal)
    winning, led, partner = winners(scene, legal), scene.trick.led, partner_of(scene.seat)
    if partner_holds(scene):
        return lowest(winning)
    threats = above(_possible_cards(scene, hand, partner, led), scene.trick.top)
    if not (threats and yet_to_play(scene, partner)):
        return 0
    if below(partners_cards(scene, hand) & led, scene.trick.top):
        return 0  # the partner was passed a card to duck with
    return lowest(above(winning, highest(threats))) or highest(winning)


@compilable
def _possible_cards(scene: Scene, hand: Cards, bidder: int, suit: Cards) -> Cards:
    """The cards of `suit` that a nil bidder may still hold, to judge by its play."""
    if not may_hold(scene, hand, bidder, suit):
        return 0
    possible = unseen(scene, hand, suit) & ~scene.denied[bidder & 1]
    known = partners_cards(scene, hand)
    return possible | known & suit if bidder == partner_of(scene.seat) else possible & ~known


@compilable
def _lead_to_cover(scene: Scene, hand: Cards, suit: Cards) -> Offer:
    """Best is a suit on which the partner can discard, and then a high card from length."""
    held = hand & suit
    master = held > unseen(scene, hand, suit)
    possible = _possible_cards(scene, hand, partner_of(scene.seat), suit)
    if not possible:
        card = highest(held) if master and contract_open(scene, scene.seat) else lowest(held)
        return card, 12.0 if suit == TRUMPS else 21.0
    merit = 10 * height(scene, hand, highest(held)) + 0.7 * count(held)
    enough = lowest(above(held, highest(possible)))
    if enough:
        merit += 6.5
    return enough or highest(held), merit + 3.0 if suit == TRUMPS else merit


@compilable
def attacks_nil(scene: Scene) -> bool:
    """Whether an opponent's nil is alive, and worth more than the tricks given up to chase it."""
    seat = scene.seat
    if on_nil(scene, partner_of(seat)) or not on_nil(scene, nil_opponent(scene)):
        return False
    if not contract_open(scene, seat):
        return True
    return need(scene, seat) < tricks_left(scene) and not contract_wins_game(scene)


@compilable
def nil_opponent(scene: Scene) -> int:
    left = left_of(scene.seat)
    return left if on_nil(scene, left) else partner_of(left)


@compilable
def lead_at_nil(scene: Scene, hand: Cards, suit: Cards) -> Offer:
    """A low card of a suit that the nil must follow, best where its partner cannot help."""
    card, bidder = lowest(hand & suit), nil_opponent(scene)
    possible = _possible_cards(scene, hand, bidder, suit)
    if not above(possible, card):
        return card, -20.0 if possible else -34.0
    merit = -10 * height(scene, hand, card) - 0.8 * count(hand & suit) - 0.6 * count(possible)
    if will_ruff(scene, hand, partner_of(bidder), suit):
        merit -= 6.0
    elif not may_hold(scene, hand, partner_of(bidder), suit):
        merit += 2.0
    return card, merit - 10.0 if suit == TRUMPS else merit


@compilable
def nil_is_exposed(scene: Scene, hand: Cards) -> bool:
    """Whether an opponent's nil holds the trick, or may have to if it is kept low."""
    _, led, top, holder = scene.trick
    if on_nil(scene, holder):
        return True
    bidder = nil_opponent(scene)
    possible = _possible_cards(scene, hand, bidder, led)
    if not (yet_to_play(scene, bidder) and above(possible, top)):
        return False
    # When the nil plays last, its partner can still cover: wait only on a fair chance.
    return bidder == left_of(scene.seat) or count(above(possible, top)) > 0.2 * count(possible)
