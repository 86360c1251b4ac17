"""Card play as a newcomer's habits have it: the `beginner` level, and one of the styles.

It forgets what has gone, wins with more than it needs, and never thinks of setting anybody.
"""

from games.bots.kernel import compilable
from games.bots.kernel.bits import SUITS, TRUMPS, Cards, above, count, highest, lowest, suit_of
from games.bots.kernel.reading import need, on_nil, own_need, partner_holds
from games.bots.kernel.scene import Scene, partner_of, winners

#: How many cards at the top of a suit look like winners, whatever has been played.
HIGH_CARDS = 2


@compilable
def takes_care(scene: Scene) -> bool:
    """While a nil on its own team is alive, it plays by the rules of thumb instead."""
    return on_nil(scene, scene.seat) or on_nil(scene, partner_of(scene.seat))


@compilable
def card_by_habit(scene: Scene, cards: Cards, thrifty: bool) -> Cards:
    """One of `cards`. It leads its biggest, even a king with the ace still out.

    A `thrifty` newcomer has learned to win cheaply, leave its partner's trick, and lead trumps.
    """
    # The other kind likes to make its own bid, even once the contract is made.
    wants_tricks = max(need(scene, scene.seat), 0 if thrifty else own_need(scene, scene.seat)) > 0
    side_cards = cards & ~TRUMPS or cards
    if scene.trick.size == 0:
        if not wants_tricks:
            return _smallest(scene, side_cards if thrifty else cards)
        return _biggest(scene, cards if thrifty else side_cards)
    winning = winners(scene, cards)
    if not wants_tricks:
        losing = cards & ~winning
        return _biggest(scene, losing) if losing else _smallest(scene, cards)
    if winning and not (partner_holds(scene) and (thrifty or looks_high(scene, scene.trick.top))):
        return lowest(winning) if thrifty else highest(winning)
    return _smallest(scene, side_cards)


@compilable
def looks_high(scene: Scene, card: Cards) -> bool:
    return _place(scene, card) < HIGH_CARDS


@compilable
def _biggest(scene: Scene, cards: Cards) -> Cards:
    best = lowest(cards)
    for suit in SUITS:
        card = highest(cards & suit)
        best = card if card and _place(scene, card) < _place(scene, best) else best
    return best


@compilable
def _smallest(scene: Scene, cards: Cards) -> Cards:
    best = lowest(cards)
    for suit in SUITS:
        card = lowest(cards & suit)
        best = card if card and _place(scene, card) > _place(scene, best) else best
    return best


@compilable
def _place(scene: Scene, card: Cards) -> int:
    """How many of its suit outrank it in the whole deck."""
    return count(above(scene.setup.deck & suit_of(card), card))
