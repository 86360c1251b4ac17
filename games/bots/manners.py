"""Moves that neither level makes, whatever its arithmetic says, because a partner would wince."""

from games.bots.kernel.bits import TRUMPS, Cards, lowest
from games.bots.kernel.reading import (
    bid_nil,
    contract_open,
    contract_wins_game,
    equals,
    is_last,
    on_nil,
    partner_holds,
    shortfall,
    yet_to_play,
)
from games.bots.kernel.table import Table, left_of, legal_cards, partner_of, winners
from games.bots.kernel.taking import partner_is_winning
from games.engine import seats
from games.engine.cards import JOKERS
from games.engine.view import SeatView

#: The deficit from which Blind Nil is worth a thought.
FAR_BEHIND = 150


def may_bid_nil(view: SeatView) -> bool:
    """Not after the partner's nil, and not with a joker or the top trump."""
    partner = view.bids.get(seats.partner_of(view.seat))
    if partner is not None and partner.nil:
        return False
    return {*JOKERS, view.rules.deck.trumps[0]}.isdisjoint(view.cards or ())


def may_bid_blind(view: SeatView) -> bool:
    return deficit(view) >= FAR_BEHIND and may_bid_nil(view)


def deficit(view: SeatView) -> int:
    ours, theirs = seats.team_of(view.seat), seats.team_of(seats.left_of(view.seat))
    return view.scores[theirs] - view.scores[ours]


def sensible_cards(table: Table, hand: Cards) -> Cards:
    """The legal cards, less any that are plainly wrong. Never empty."""
    cards = legal_cards(table, hand)
    if table.trick.size == 0:
        return cards
    winning = winners(table, cards)
    if _must_win(table, hand):
        cards = winning or cards
    elif _must_lose(table, hand):
        cards = cards & ~winning or cards
    if _must_ruff_low(table):
        ruffs = cards & winning & TRUMPS
        cards &= ~(ruffs ^ lowest(ruffs))
    return cards


def cheapest_equal(table: Table, hand: Cards, card: Cards) -> Cards:
    """Win with the queen from king and queen: it comes to the same, and looks as it should."""
    if table.trick.size and winners(table, card):
        return lowest(equals(table, hand, card))
    return card


def _must_win(table: Table, hand: Cards) -> bool:
    """To cover the partner's nil, or to take a trick that a game-winning contract needs."""
    seat = table.seat
    if partner_holds(table):
        return on_nil(table, partner_of(seat)) and not on_nil(table, seat)
    needed = contract_open(table, seat) and shortfall(table, hand) > 0
    return is_last(table) and needed and not bid_nil(table, seat) and contract_wins_game(table)


def _must_lose(table: Table, hand: Cards) -> bool:
    """To leave the partner's winner alone, or to keep a nil that nobody is left to cover."""
    seat = table.seat
    if on_nil(table, seat) and not yet_to_play(table, partner_of(seat)):
        return True
    return partner_is_winning(table, hand)


def _must_ruff_low(table: Table) -> bool:
    """In last seat. Once both contracts are settled a high trump is only a bag to be rid of."""
    seat = table.seat
    tricks_matter = (
        contract_open(table, seat)
        or contract_open(table, left_of(seat))
        or on_nil(table, partner_of(seat))
    )
    return is_last(table) and table.trick.led != TRUMPS and tricks_matter
