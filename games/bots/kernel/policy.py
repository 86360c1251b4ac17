"""Card play by rules of thumb. It reads one hand and the board, never another player's cards."""

from games.bots.kernel import compilable
from games.bots.kernel.bits import Cards, lowest
from games.bots.kernel.board import Board, left_of, legal_cards, partner_of
from games.bots.kernel.ducking import duck
from games.bots.kernel.nils import attacks_nil, cover, lead_at_nil, nil_is_exposed
from games.bots.kernel.reading import (
    best_offer,
    contract_open,
    on_nil,
    plays_for_contract,
    shortfall,
    spare_tricks,
    tricks_left,
)
from games.bots.kernel.taking import take

#: With no more spare tricks than this, a set is worth the bags that trying for it may cost.
SET_WITHIN = 2


@compilable
def choose_card(board: Board, hand: Cards) -> Cards:
    legal = legal_cards(board, hand)
    if legal == lowest(legal):
        return legal
    ducking = on_nil(board, board.seat)
    if not ducking and on_nil(board, partner_of(board.seat)):
        card = cover(board, hand, legal)
        if card:
            return card
        if legal & board.trick.led and _can_save_high_cards(board, hand):
            return lowest(legal)
    elif not ducking and attacks_nil(board):
        if board.trick.size == 0:
            return best_offer(lead_at_nil, board, hand, legal)
        ducking = nil_is_exposed(board, hand)
    if ducking or not wants_tricks(board, hand):
        return duck(board, hand, legal)
    return take(board, hand, legal)


@compilable
def wants_tricks(board: Board, hand: Cards) -> bool:
    """Until the contract is safe, and after that while the opponents might be set."""
    seat = board.seat
    if board.setup.bag_penalty <= board.setup.bag_limit:
        return True  # a bag's point pays for its share of the penalty
    if (
        contract_open(board, seat)
        and shortfall(board, hand) > 0
        and plays_for_contract(board, seat)
    ):
        return True
    return contract_open(board, left_of(seat)) and spare_tricks(board) <= SET_WITHIN


@compilable
def _can_save_high_cards(board: Board, hand: Cards) -> bool:
    """For covering the partner later, when they will win their tricks anyway."""
    can_set = contract_open(board, left_of(board.seat)) and spare_tricks(board) <= 0
    return not can_set and 2 * shortfall(board, hand) <= tricks_left(board)
