"""Playing beside somebody else's nil: covering the partner's, and attacking an opponent's."""

from games.bots.kernel import compilable
from games.bots.kernel.bits import TRUMPS, Cards, above, below, count, highest, lowest
from games.bots.kernel.board import Board, left_of, partner_of, winners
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


@compilable
def cover(board: Board, hand: Cards, legal: Cards) -> Cards:
    """The card that protects the partner's nil, or 0 if this trick is no threat to it."""
    if board.trick.size == 0:
        return best_offer(_lead_to_cover, board, hand, legal)
    winning, led, partner = winners(board, legal), board.trick.led, partner_of(board.seat)
    if partner_holds(board):
        return lowest(winning)
    threats = above(_possible_cards(board, hand, partner, led), board.trick.top)
    if not (threats and yet_to_play(board, partner)):
        return 0
    if below(partners_cards(board, hand) & led, board.trick.top):
        return 0  # the partner was passed a card to duck with
    return lowest(above(winning, highest(threats))) or highest(winning)


@compilable
def _possible_cards(board: Board, hand: Cards, bidder: int, suit: Cards) -> Cards:
    """The cards of `suit` that a nil bidder may still hold, to judge by its play."""
    if not may_hold(board, hand, bidder, suit):
        return 0
    possible = unseen(board, hand, suit) & ~board.denied[bidder & 1]
    known = partners_cards(board, hand)
    return possible | known & suit if bidder == partner_of(board.seat) else possible & ~known


@compilable
def _lead_to_cover(board: Board, hand: Cards, suit: Cards) -> Offer:
    """Best is a suit on which the partner can discard, and then a high card from length."""
    held = hand & suit
    master = held > unseen(board, hand, suit)
    possible = _possible_cards(board, hand, partner_of(board.seat), suit)
    if not possible:
        card = highest(held) if master and contract_open(board, board.seat) else lowest(held)
        return card, 12.0 if suit == TRUMPS else 21.0
    merit = 10 * height(board, hand, highest(held)) + 0.7 * count(held)
    enough = lowest(above(held, highest(possible)))
    if enough:
        merit += 6.5
    return enough or highest(held), merit + 3.0 if suit == TRUMPS else merit


@compilable
def attacks_nil(board: Board) -> bool:
    """Whether an opponent's nil is alive, and worth more than the tricks given up to chase it."""
    seat = board.seat
    if on_nil(board, partner_of(seat)) or not on_nil(board, nil_opponent(board)):
        return False
    if not contract_open(board, seat):
        return True
    return need(board, seat) < tricks_left(board) and not contract_wins_game(board)


@compilable
def nil_opponent(board: Board) -> int:
    left = left_of(board.seat)
    return left if on_nil(board, left) else partner_of(left)


@compilable
def lead_at_nil(board: Board, hand: Cards, suit: Cards) -> Offer:
    """A low card of a suit that the nil must follow, best where its partner cannot help."""
    card, bidder = lowest(hand & suit), nil_opponent(board)
    possible = _possible_cards(board, hand, bidder, suit)
    if not above(possible, card):
        return card, -20.0 if possible else -34.0
    merit = -10 * height(board, hand, card) - 0.8 * count(hand & suit) - 0.6 * count(possible)
    if will_ruff(board, hand, partner_of(bidder), suit):
        merit -= 6.0
    elif not may_hold(board, hand, partner_of(bidder), suit):
        merit += 2.0
    return card, merit - 10.0 if suit == TRUMPS else merit


@compilable
def nil_is_exposed(board: Board, hand: Cards) -> bool:
    """Whether an opponent's nil holds the trick, or may have to if it is kept low."""
    _, led, top, holder = board.trick
    if on_nil(board, holder):
        return True
    bidder = nil_opponent(board)
    possible = _possible_cards(board, hand, bidder, led)
    if not (yet_to_play(board, bidder) and above(possible, top)):
        return False
    # When the nil plays last, its partner can still cover: wait only on a fair chance.
    return bidder == left_of(board.seat) or count(above(possible, top)) > 0.2 * count(possible)
