"""The public state of a hand, and the rules that move it on.

Seats are numbered 0 to 3 clockwise, and a seat's team is its number modulo 2.
"""

from typing import NamedTuple

from games.bots.kernel import compilable
from games.bots.kernel.bits import SIDE_SUITS, TRUMPS, Cards, above, below, lowest, suit_of

#: A number from 0 to 15 for each seat, four bits each.
Tally = int
#: A bid while the table is bidding, and then a card.
Move = int

SEAT_COUNT = 4
NIL = 0
BLIND_NIL = 14
#: In place of a bid while the cards are face down: look, then bid as the hand suggests.
LOOK = 15
#: The lowest bit of each side suit, for marking a seat void in all three.
ALL_SIDE_SUITS = sum(suit & -suit for suit in SIDE_SUITS)


class Game(NamedTuple):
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


class Table(NamedTuple):
    game: Game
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
def new_table(game: Game, first: int) -> Table:
    return Table(game, Auction(0, 0, 0), first, Trick(0, 0, 0, first), 0, game.deck, 0, (0, 0))


@compilable
def bidding(table: Table) -> bool:
    return table.auction.made < SEAT_COUNT


@compilable
def after_bid(table: Table, bid: int) -> Table:
    made, bids, blind = table.auction
    if bid == BLIND_NIL:
        blind += one_for(table.seat)
    else:
        bids += bid * one_for(table.seat)
    auction, seat = Auction(made + 1, bids, blind), left_of(table.seat)
    return Table(
        table.game, auction, seat, table.trick, table.won, table.out, table.voids, table.denied
    )


@compilable
def spades_broken(table: Table) -> bool:
    return table.out & TRUMPS != table.game.deck & TRUMPS


@compilable
def legal_cards(table: Table, hand: Cards) -> Cards:
    if table.trick.size:
        allowed = hand & table.trick.led
    else:
        allowed = hand if spades_broken(table) else hand & ~TRUMPS
    return allowed if allowed else hand


@compilable
def winners(table: Table, cards: Cards) -> Cards:
    """Those of `cards` that would take over a trick that has been led."""
    return above(cards & (table.trick.led | TRUMPS), table.trick.top)


@compilable
def after_card(table: Table, card: Cards) -> Table:
    seat, won, voids = table.seat, table.won, table.voids
    size, led, top, holder = table.trick
    if size == 0:
        led, top, holder = suit_of(card), card, seat
        if led == TRUMPS and not spades_broken(table):
            voids |= ALL_SIDE_SUITS << seat
    elif winners(table, card):
        top, holder = card, seat
    if not card & led:
        voids |= void_mark(seat, led)

    if size < SEAT_COUNT - 1:
        trick, seat = Trick(size + 1, led, top, holder), left_of(seat)
    else:
        trick, seat, won = Trick(0, 0, 0, holder), holder, won + one_for(holder)
    denied = _denied_after(table, card)
    return Table(table.game, table.auction, seat, trick, won, table.out ^ card, voids, denied)


@compilable
def _denied_after(table: Table, card: Cards) -> tuple[Cards, Cards]:
    """A nil plays its highest safe card, or else its lowest, so each card rules out others."""
    if tally(table.auction.bids | table.won, table.seat):
        return table.denied
    suit, top = suit_of(card), table.trick.top
    if table.trick.size == 0 or winners(table, card):
        cards = below(suit, card)
    else:
        cards = below(above(suit, card), top & suit)
    first, second = table.denied
    return (first, second | cards) if table.seat & 1 else (first | cards, second)


@compilable
def after_move(table: Table, move: Move) -> Table:
    return after_bid(table, move) if bidding(table) else after_card(table, move)
