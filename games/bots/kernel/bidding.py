"""Bidding by counting the hand. The weights here and in the card play come from self-play."""

from games.bots.kernel import compilable
from games.bots.kernel.bits import (
    SIDE_SUITS,
    TOP_TRUMP,
    TRUMPS,
    Cards,
    above,
    below,
    count,
    highest,
    lowest,
)
from games.bots.kernel.board import NIL, SEAT_COUNT, Board, partner_of, tally
from games.bots.kernel.reading import bid_nil, contract, height, unseen
from games.engine.rules import TRICKS_PER_HAND

TWO_TOP_TRUMPS = TOP_TRUMP | TOP_TRUMP >> 1
#: The six best trumps, whichever cards the variant puts there.
TRUMP_HONOURS = TRUMPS & -(TOP_TRUMP >> 5)


@compilable
def choose_bid(board: Board, hand: Cards) -> int:
    if nil_margin(board, hand) > 0:
        return NIL
    return max(1, min(int(estimate(board, hand) + 1 / 2), room_to_bid(board)))


@compilable
def room_to_bid(board: Board) -> int:
    """The bid that would take the team's contract to every trick."""
    return TRICKS_PER_HAND - contract(board, board.seat)


@compilable
def partner_has_bid(board: Board) -> bool:
    return board.auction.made >= 2


@compilable
def estimate(board: Board, hand: Cards) -> float:
    """The tricks that `hand` is worth bidding: fewer when the others have claimed many."""
    claimed = contract(board, 0) + contract(board, 1)
    tricks = count_tricks(board, hand) + 0.3 * board.auction.made - 0.11 * claimed
    if board.auction.made == SEAT_COUNT - 1:
        tricks -= 0.5 * min(2, max(0, claimed + tricks - 12.3))
    return tricks


@compilable
def count_tricks(board: Board, hand: Cards) -> float:
    trumps = count(hand & TRUMPS)
    honours = _trump_honours(board, hand)
    length = 0.38 * max(0, trumps - count(board.setup.deck & TRUMPS) / 4 + 1.1)
    side, ruffs = 0.0, 0.0
    for suit in SIDE_SUITS:
        side += _side_honours(board, hand, suit)
        ruffs += 0.4 * max(0, 3 - count(hand & suit))
    small_trumps = max(0, trumps - 1.3 * honours - length)
    return honours + length + side + min(ruffs, 0.5 * small_trumps) - 0.05


@compilable
def _trump_honours(board: Board, hand: Cards) -> float:
    """A trick for each top trump, and a little less for every higher one that is missing."""
    tricks, honours = 0.0, hand & TRUMP_HONOURS
    while honours:
        card = lowest(honours)
        honours ^= card
        missing = count(above(unseen(board, hand, TRUMPS), card))
        guarded = count(below(hand & TRUMPS, card)) >= missing
        tricks += max(0, (0.96 if guarded else 0.85) - 0.21 * missing) if missing else 1
    return tricks


@compilable
def _side_honours(board: Board, hand: Cards, suit: Cards) -> float:
    """Aces, and guarded kings and queens. The fewer cards the others hold, the sooner they ruff."""
    ace, length = highest(suit), count(hand & suit)
    others = count(unseen(board, hand, suit))
    tricks = 0.0
    if hand & ace:
        tricks += 0.86 - 0.15 * max(0, 9 - others)
    if hand & ace >> 1 and length >= 2:
        tricks += max(0, 0.6 - 0.1 * max(0, 10 - others))
    if hand & ace >> 2 and length >= 3:
        tricks += max(0, 0.35 - 0.1 * max(0, 10 - others))
    return tricks


@compilable
def nil_margin(board: Board, hand: Cards) -> float:
    """Above zero when `hand` suits Nil, which a strong partner helps and a good hand wastes."""
    partner = partner_of(board.seat)
    if hand & TWO_TOP_TRUMPS or (partner_has_bid(board) and bid_nil(board, partner)):
        return -10
    margin = 1.35 - 0.42 * count_tricks(board, hand) - danger(board, hand, TRUMPS)
    for suit in SIDE_SUITS:
        margin += 0.2 * max(0, 3 - count(hand & suit)) - danger(board, hand, suit)
    if partner_has_bid(board):
        margin += 0.14 * (tally(board.auction.bids, partner) - 3)
    return margin


@compilable
def danger(board: Board, hand: Cards, suit: Cards) -> float:
    """How hard it will be to lose every trick in `suit`.

    A side suit's lowest cards matter most, since the rest can be thrown away. A trump never can.
    """
    cards = hand & suit
    total, weight = 0.0, 0.8 if suit == TRUMPS else 2.8
    while cards:
        card = lowest(cards)
        cards ^= card
        total += weight * height(board, hand, card) ** 3
        weight *= 0.78 if suit == TRUMPS else 0.33
    if suit == TRUMPS:
        total += 0.65 * max(0, count(hand & suit) - 3)
    return total
