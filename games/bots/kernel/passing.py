"""The exchange after a nil: dangerous cards go to the partner, and safe ones come back."""

from games.bots.kernel import compilable, outlined
from games.bots.kernel.bidding import without_dangers
from games.bots.kernel.bits import TRUMPS, Cards, count, lowest
from games.bots.kernel.board import Board, tally
from games.bots.kernel.reading import Offer, best_offer, bid_nil, height


@outlined
def choose_pass(board: Board, hand: Cards) -> Cards:
    size = tally(board.auction.to_pass, board.seat)
    if bid_nil(board, board.seat):
        return hand ^ without_dangers(board, hand, size)
    kept = hand
    for _ in range(size):
        kept ^= best_offer(_safe_card, board, kept, kept)
    return hand ^ kept


@compilable
def _safe_card(board: Board, hand: Cards, suit: Cards) -> Offer:
    """A low side card, best from a short suit, which this hand can then ruff to cover the nil."""
    card = lowest(hand & suit)
    merit = -10 * height(board, hand, card) - 0.3 * count(hand & suit)
    return card, merit - 6.0 if suit == TRUMPS else merit
