"""Moves that no level makes, whatever its search says, because a partner would see a blunder."""

from games.bots.encoding import Position
from games.bots.kernel.bits import TRUMPS, Cards, count, highest, lowest, suit_of
from games.bots.kernel.reading import (
    contract_open,
    contract_wins_game,
    equals,
    is_last,
    masters,
    may_hold,
    on_nil,
    partner_holds,
    plays_for_contract,
    shortfall,
    yet_to_play,
)
from games.bots.kernel.scene import NIL, Scene, left_of, partner_of, winners
from games.bots.kernel.taking import partner_is_winning
from games.engine import seats
from games.engine.cards import JOKERS
from games.engine.view import SeatView

#: The points that a low lead into the partner's nil must gain on every other lead.
LOW_LEAD_HANDICAP = 10.0
#: The points that a bid below the hand's sure tricks must gain.
UNDERBID_HANDICAP = 15.0
#: How many cards at the bottom of a suit are low (2 to 6), and at the top high (jack to ace).
LOW_RANKS, HIGH_RANKS = 5, 4


def may_bid_nil(view: SeatView) -> bool:
    """Unless it is the only bid: not after the partner's nil, nor with a joker.

    Nor with the top trump, where that cannot be passed.
    """
    if NIL not in view.legal_bids or len(view.legal_bids) == 1:
        return NIL in view.legal_bids
    partner = view.bids.get(seats.partner_of(view.seat))
    if partner is not None and partner.nil:
        return False
    spoilers = JOKERS if view.rules.nil_pass else (*JOKERS, view.rules.deck.trumps[0])
    return set(spoilers).isdisjoint(view.cards or ())


def deficit(view: SeatView) -> int:
    ours, theirs = seats.team_of(view.seat), seats.team_of(seats.left_of(view.seat))
    return view.scores[theirs] - view.scores[ours]


def sensible_cards(position: Position) -> Cards:
    """The legal cards, less any that are plainly wrong. Never empty."""
    scene, hand, cards = position.scene, position.hand, position.legal
    if scene.trick.size == 0:
        return cards
    winning = winners(scene, cards)
    if _must_win(scene, hand):
        cards = winning or cards
    elif _must_lose(scene, hand):
        cards = cards & ~winning or cards
    if _must_ruff_low(scene):
        ruffs = cards & winning & TRUMPS
        cards &= ~(ruffs ^ lowest(ruffs))
    return cards


def is_low_lead_into_nil(scene: Scene, hand: Cards, card: Cards) -> bool:
    """From a suit with a high card to lead instead. It can be right, so it is not ruled out."""
    suit, partner = suit_of(card), partner_of(scene.seat)
    if scene.trick.size or not on_nil(scene, partner) or not may_hold(scene, hand, partner, suit):
        return False
    low = card < lowest(suit & scene.setup.deck) << LOW_RANKS
    return low and highest(hand & suit) > highest(suit) >> HIGH_RANKS


def is_underbid(scene: Scene, hand: Cards, tricks: int) -> bool:
    """Fewer than its top trumps must take. The score or the partner can call for that."""
    return 0 < tricks < count(masters(scene, hand, TRUMPS))


def cheapest_equal(scene: Scene, hand: Cards, card: Cards) -> Cards:
    """Win with the queen from king and queen: the result is the same, and people expect it."""
    if scene.trick.size and winners(scene, card):
        return lowest(equals(scene, hand, card))
    return card


def _must_win(scene: Scene, hand: Cards) -> bool:
    """To cover the partner's nil, or to take a trick that a game-winning contract needs."""
    seat = scene.seat
    if partner_holds(scene):
        return on_nil(scene, partner_of(seat)) and not on_nil(scene, seat)
    needed = contract_open(scene, seat) and shortfall(scene, hand) > 0
    return (
        is_last(scene) and needed and plays_for_contract(scene, seat) and contract_wins_game(scene)
    )


def _must_lose(scene: Scene, hand: Cards) -> bool:
    """To leave the partner's winner alone, or to keep a nil that nobody is left to cover."""
    seat = scene.seat
    if on_nil(scene, seat) and not yet_to_play(scene, partner_of(seat)):
        return True
    return partner_is_winning(scene, hand)


def _must_ruff_low(scene: Scene) -> bool:
    """In last seat. Once both contracts are settled a high trump is only a bag to be rid of."""
    seat = scene.seat
    tricks_matter = (
        contract_open(scene, seat)
        or contract_open(scene, left_of(seat))
        or on_nil(scene, partner_of(seat))
    )
    return is_last(scene) and scene.trick.led != TRUMPS and tricks_matter
