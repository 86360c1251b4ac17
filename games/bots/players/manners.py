"""Moves that no level makes, whatever its search says, because a partner would see a blunder."""

from games.bots.encoding import Position
from games.bots.kernel.bits import TRUMPS, Cards, highest, lowest, suit_of
from games.bots.kernel.board import NIL, Board, left_of, partner_of, winners
from games.bots.kernel.reading import (
    contract_open,
    contract_wins_game,
    equals,
    is_last,
    may_hold,
    on_nil,
    partner_holds,
    plays_for_contract,
    shortfall,
    yet_to_play,
)
from games.bots.kernel.taking import partner_is_winning
from games.engine import seats
from games.engine.cards import JOKERS
from games.engine.view import SeatView

#: The deficit from which Blind Nil is considered.
FAR_BEHIND = 150
#: How much less of a deficit will do for each card that a Blind Nil passes.
NEARER_PER_CARD = 30
#: The points that a low lead into the partner's nil must gain on every other lead.
LOW_LEAD_HANDICAP = 10.0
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


def may_bid_blind(view: SeatView) -> bool:
    far = FAR_BEHIND - NEARER_PER_CARD * view.rules.blind_nil_pass
    return deficit(view) >= far and may_bid_nil(view)


def deficit(view: SeatView) -> int:
    ours, theirs = seats.team_of(view.seat), seats.team_of(seats.left_of(view.seat))
    return view.scores[theirs] - view.scores[ours]


def sensible_cards(position: Position) -> Cards:
    """The legal cards, less any that are plainly wrong. Never empty."""
    board, hand, cards = position.board, position.hand, position.legal
    if board.trick.size == 0:
        return cards
    winning = winners(board, cards)
    if _must_win(board, hand):
        cards = winning or cards
    elif _must_lose(board, hand):
        cards = cards & ~winning or cards
    if _must_ruff_low(board):
        ruffs = cards & winning & TRUMPS
        cards &= ~(ruffs ^ lowest(ruffs))
    return cards


def is_low_lead_into_nil(board: Board, hand: Cards, card: Cards) -> bool:
    """From a suit with a high card to lead instead. It can be right, so it is not ruled out."""
    suit, partner = suit_of(card), partner_of(board.seat)
    if board.trick.size or not on_nil(board, partner) or not may_hold(board, hand, partner, suit):
        return False
    low = card < lowest(suit & board.setup.deck) << LOW_RANKS
    return low and highest(hand & suit) > highest(suit) >> HIGH_RANKS


def cheapest_equal(board: Board, hand: Cards, card: Cards) -> Cards:
    """Win with the queen from king and queen: the result is the same, and people expect it."""
    if board.trick.size and winners(board, card):
        return lowest(equals(board, hand, card))
    return card


def _must_win(board: Board, hand: Cards) -> bool:
    """To cover the partner's nil, or to take a trick that a game-winning contract needs."""
    seat = board.seat
    if partner_holds(board):
        return on_nil(board, partner_of(seat)) and not on_nil(board, seat)
    needed = contract_open(board, seat) and shortfall(board, hand) > 0
    return (
        is_last(board) and needed and plays_for_contract(board, seat) and contract_wins_game(board)
    )


def _must_lose(board: Board, hand: Cards) -> bool:
    """To leave the partner's winner alone, or to keep a nil that nobody is left to cover."""
    seat = board.seat
    if on_nil(board, seat) and not yet_to_play(board, partner_of(seat)):
        return True
    return partner_is_winning(board, hand)


def _must_ruff_low(board: Board) -> bool:
    """In last seat. Once both contracts are settled a high trump is only a bag to be rid of."""
    seat = board.seat
    tricks_matter = (
        contract_open(board, seat)
        or contract_open(board, left_of(seat))
        or on_nil(board, partner_of(seat))
    )
    return is_last(board) and board.trick.led != TRUMPS and tricks_matter
