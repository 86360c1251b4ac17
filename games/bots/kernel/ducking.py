"""Playing to lose tricks: for a nil, or to keep clear of bags."""

from games.bots.kernel import compilable
from games.bots.kernel.bidding import danger
from games.bots.kernel.bits import TRUMPS, Cards, count, highest, lowest
from games.bots.kernel.board import Board, winners
from games.bots.kernel.reading import (
    Offer,
    best_offer,
    height,
    is_last,
    on_nil,
    partners_cards,
    unseen,
)


@compilable
def duck(board: Board, hand: Cards, legal: Cards) -> Cards:
    if board.trick.size == 0:
        return best_offer(_lead, board, hand, legal)
    losers = legal & ~winners(board, legal)
    if not losers:
        return lowest(legal) if _may_be_overtaken(board, hand, lowest(legal)) else highest(legal)
    if losers & (board.trick.led | TRUMPS):
        return highest(losers)
    return best_offer(_discard, board, hand, losers)


@compilable
def _may_be_overtaken(board: Board, hand: Cards, card: Cards) -> bool:
    """If not, the trick may as well be taken with the card that is hardest to get rid of."""
    return not is_last(board) and (on_nil(board, board.seat) or height(board, hand, card) < 0.15)


@compilable
def _lead(board: Board, hand: Cards, suit: Cards) -> Offer:
    card = lowest(hand & suit)
    merit = -10 * height(board, hand, card) + 0.3 * count(hand & suit)
    if partners_cards(board, hand) & suit > card and on_nil(board, board.seat):
        merit += 2.0  # the partner was passed a card that covers it
    return card, merit - 2.0 if suit == TRUMPS else merit


@compilable
def _discard(board: Board, hand: Cards, suit: Cards) -> Offer:
    # A suit that nobody else holds cannot be led at this hand.
    return highest(hand & suit), danger(board, hand, suit) if unseen(board, hand, suit) else 0
