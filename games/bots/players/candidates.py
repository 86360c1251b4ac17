"""The moves that a searching level tries. The first is the one that it would make unsearched."""

from itertools import combinations_with_replacement

from games.bots.encoding import Position
from games.bots.kernel.bidding import danger, estimate, room_to_bid
from games.bots.kernel.bits import SUITS, TRUMPS, Cards, count, highest, lowest
from games.bots.kernel.passing import choose_pass
from games.bots.kernel.reading import bid_nil, equals, height
from games.bots.kernel.scene import BLIND_NIL, LOOK, NIL, MoveCode
from games.bots.players.casual import bid_by_rule, card_by_rule
from games.bots.players.manners import may_bid_nil, sensible_cards

#: How far from the count of the hand a bid is still tried. The score can call for a stretch.
BID_RANGE = 3
#: Every way to pass two cards. Of more, the least promising are left out.
MOST_PASSES = 10


def moves_to_try(position: Position) -> list[MoveCode]:
    view = position.view
    if view.phase == "playing":
        return _cards_to_try(position)
    if view.phase == "passing":
        return _passes_to_try(position)
    if view.cards is None:
        return [LOOK, BLIND_NIL] if may_bid_nil(view) else [LOOK]
    return _bids_to_try(position)


def _bids_to_try(position: Position) -> list[MoveCode]:
    """The rule's bid first."""
    scene, hand = position.scene, position.hand
    counted = round(estimate(scene, hand))
    numbers = [bid for bid in position.view.legal_bids if bid != NIL]
    if numbers and numbers[0] > 1:
        counted = max(counted, numbers[0])  # the rules may force a bid above the count
    near = [bid for bid in numbers if abs(bid - counted) <= BID_RANGE or len(numbers) == 1]
    bids = [bid for bid in near if bid <= room_to_bid(scene)]
    if may_bid_nil(position.view):
        bids.append(NIL)
    return list(dict.fromkeys([bid_by_rule(position), *bids]))


def _passes_to_try(position: Position) -> list[MoveCode]:
    """A nil passes from the top of any suits, and its partner from the bottom."""
    scene, hand, size = position.scene, position.hand, position.view.pass_count
    nil = bid_nil(scene, scene.seat)
    received = position.encode(card for each in position.view.passes for card in each.cards)
    passes = []
    for suits in combinations_with_replacement(SUITS, size):
        cards = 0
        for suit in suits:
            cards |= (highest if nil else lowest)(hand & suit & ~cards & ~received)
        if count(cards) == size:
            passes.append(cards)
    passes.sort(key=lambda cards: _risk_to_the_nil(position, cards))
    by_rule = choose_pass(scene, hand)
    first = [] if by_rule & received else [by_rule]
    return list(dict.fromkeys([*first, *passes[:MOST_PASSES]]))


def _risk_to_the_nil(position: Position, passed: Cards) -> float:
    """From the cards that a nil keeps, or from those that its partner gives it."""
    scene, hand = position.scene, position.hand
    if bid_nil(scene, scene.seat):
        # Nothing can be done about a high trump, so it counts double.
        return sum(danger(scene, hand ^ passed, suit) for suit in (*SUITS, TRUMPS))
    heights = (height(scene, hand, position.code(card)) for card in position.names(passed))
    return sum(heights) + 0.5 * count(passed & TRUMPS)


def _cards_to_try(position: Position) -> list[MoveCode]:
    """One from each run of equal cards, the rule's card first."""
    scene, hand = position.scene, position.hand
    cards, untried = [card_by_rule(position)], sensible_cards(position)
    while untried := untried & ~equals(scene, hand, cards[-1]):
        cards.append(lowest(untried))
    return cards
