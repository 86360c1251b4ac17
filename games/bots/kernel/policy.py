"""Card play by rules of thumb. It reads one hand and the table, never another player's cards."""

from games.bots.kernel import compilable
from games.bots.kernel.bits import Cards, lowest
from games.bots.kernel.ducking import duck
from games.bots.kernel.nils import attacks_nil, cover, lead_at_nil, nil_is_exposed
from games.bots.kernel.reading import (
    best_offer,
    bid_nil,
    contract_open,
    on_nil,
    shortfall,
    spare_tricks,
    tricks_left,
)
from games.bots.kernel.table import Table, left_of, legal_cards, partner_of
from games.bots.kernel.taking import take

#: With no more spare tricks than this, a set is worth the bags that trying for it may cost.
SET_WITHIN = 2


@compilable
def choose_card(table: Table, hand: Cards) -> Cards:
    legal = legal_cards(table, hand)
    if legal == lowest(legal):
        return legal
    ducking = on_nil(table, table.seat)
    if not ducking and on_nil(table, partner_of(table.seat)):
        card = cover(table, hand, legal)
        if card:
            return card
        if legal & table.trick.led and _can_save_high_cards(table, hand):
            return lowest(legal)
    elif not ducking and attacks_nil(table):
        if table.trick.size == 0:
            return best_offer(lead_at_nil, table, hand, legal)
        ducking = nil_is_exposed(table, hand)
    if ducking or not wants_tricks(table, hand):
        return duck(table, hand, legal)
    return take(table, hand, legal)


@compilable
def wants_tricks(table: Table, hand: Cards) -> bool:
    """Until the contract is safe, and after that while the opponents might be set."""
    seat = table.seat
    if contract_open(table, seat) and shortfall(table, hand) > 0 and not bid_nil(table, seat):
        return True
    return contract_open(table, left_of(seat)) and spare_tricks(table) <= SET_WITHIN


@compilable
def _can_save_high_cards(table: Table, hand: Cards) -> bool:
    """For covering the partner later, when they will win their tricks anyway."""
    can_set = contract_open(table, left_of(table.seat)) and spare_tricks(table) <= 0
    return not can_set and 2 * shortfall(table, hand) <= tricks_left(table)
