"""The board (the public state of a hand), and how a move changes it.

Seats are numbered 0 to 3 clockwise, and a seat's team is its number modulo 2.
"""

from typing import NamedTuple

from games.bots.kernel import compilable
from games.bots.kernel.bits import SIDE_SUITS, TRUMPS, Cards, above, below, lowest, suit_of

#: A number from 0 to 15 for each seat, four bits each.
Tally = int
#: A move as a number: a bid during the bidding, and then a card's bit.
MoveCode = int

SEAT_COUNT = 4
NIL = 0
BLIND_NIL = 14
#: In place of a bid while the cards are face down: look, then bid as the hand suggests.
LOOK = 15
#: The lowest bit of each side suit, for marking a seat void in all three.
ALL_SIDE_SUITS = sum(suit & -suit for suit in SIDE_SUITS)


class Setup(NamedTuple):
    """What stays the same throughout a hand."""

    deck: Cards
    target: int
    nil_points: int
    bag_limit: int
    bag_penalty: int
    scores: tuple[int, int]
    bags: tuple[int, int]


class Auction(NamedTuple):
    made: int  # how many seats have bid
    bids: Tally  # 0 for a nil of either kind
    blind: Tally


class Trick(NamedTuple):
    size: int
    led: Cards  # the whole suit, or 0 before the lead
    top: Cards  # the card that holds the trick so far
    holder: int


class Board(NamedTuple):
    """All that everyone can see of a hand."""

    setup: Setup
    auction: Auction
    seat: int  # on turn
    trick: Trick
    won: Tally
    out: Cards  # still in somebody's hand
    voids: int  # see `void_mark`
    denied: tuple[Cards, Cards]  # for each team, the cards that its nil seems not to hold


@compilable
def tally(figures: Tally, seat: int) -> int:
    return figures >> 4 * seat & 15


@compilable
def one_for(seat: int) -> Tally:
    return 1 << 4 * seat


@compilable
def left_of(seat: int) -> int:
    return (seat + 1) & 3


@compilable
def partner_of(seat: int) -> int:
    return seat ^ 2


@compilable
def right_of(seat: int) -> int:
    return (seat + 3) & 3


@compilable
def void_mark(seat: int, suit: Cards) -> int:
    """The bit that says `seat` has shown out of `suit`: one of the suit's lowest four."""
    return lowest(suit) << seat


@compilable
def new_board(setup: Setup, first: int) -> Board:
    return Board(setup, Auction(0, 0, 0), first, Trick(0, 0, 0, first), 0, setup.deck, 0, (0, 0))


@compilable
def bidding(board: Board) -> bool:
    return board.auction.made < SEAT_COUNT


@compilable
def after_bid(board: Board, bid: int) -> Board:
    made, bids, blind = board.auction
    if bid == BLIND_NIL:
        blind += one_for(board.seat)
    else:
        bids += bid * one_for(board.seat)
    auction, seat = Auction(made + 1, bids, blind), left_of(board.seat)
    return Board(
        board.setup, auction, seat, board.trick, board.won, board.out, board.voids, board.denied
    )


@compilable
def spades_broken(board: Board) -> bool:
    return board.out & TRUMPS != board.setup.deck & TRUMPS


@compilable
def legal_cards(board: Board, hand: Cards) -> Cards:
    if board.trick.size:
        allowed = hand & board.trick.led
    else:
        allowed = hand if spades_broken(board) else hand & ~TRUMPS
    return allowed if allowed else hand


@compilable
def winners(board: Board, cards: Cards) -> Cards:
    """Those of `cards` that would take over a trick that has been led."""
    return above(cards & (board.trick.led | TRUMPS), board.trick.top)


@compilable
def after_card(board: Board, card: Cards) -> Board:
    seat, won, voids = board.seat, board.won, board.voids
    size, led, top, holder = board.trick
    if size == 0:
        led, top, holder = suit_of(card), card, seat
        if led == TRUMPS and not spades_broken(board):
            voids |= ALL_SIDE_SUITS << seat
    elif winners(board, card):
        top, holder = card, seat
    if not card & led:
        voids |= void_mark(seat, led)

    if size < SEAT_COUNT - 1:
        trick, seat = Trick(size + 1, led, top, holder), left_of(seat)
    else:
        trick, seat, won = Trick(0, 0, 0, holder), holder, won + one_for(holder)
    denied = _denied_after(board, card)
    return Board(board.setup, board.auction, seat, trick, won, board.out ^ card, voids, denied)


@compilable
def _denied_after(board: Board, card: Cards) -> tuple[Cards, Cards]:
    """A nil plays its highest safe card, or else its lowest, so each card rules out others."""
    if tally(board.auction.bids | board.won, board.seat):
        return board.denied
    suit, top = suit_of(card), board.trick.top
    if board.trick.size == 0 or winners(board, card):
        cards = below(suit, card)
    else:
        cards = below(above(suit, card), top & suit)
    first, second = board.denied
    return (first, second | cards) if board.seat & 1 else (first | cards, second)


@compilable
def after_move(board: Board, move: MoveCode) -> Board:
    return after_bid(board, move) if bidding(board) else after_card(board, move)
