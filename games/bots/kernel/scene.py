"""The scene (the public state of a hand), and how a move changes it.

Seats are numbered 0 to 3 clockwise, and a seat's team is its number modulo 2.
"""

from typing import NamedTuple

from games.bots.kernel import compilable
from games.bots.kernel.bits import SIDE_SUITS, TRUMPS, Cards, above, below, count, lowest, suit_of
from games.bots.kernel.setup import SUICIDE, WHIZ, Setup, bids_count_trumps
from games.engine.bidding import SUICIDE_MINIMUM
from games.engine.rules import TRICKS_PER_HAND

#: A number from 0 to 15 for each seat, four bits each.
Tally = int
#: A move as a number: a bid, the cards of a pass, or a card.
MoveCode = int

SEAT_COUNT = 4
NIL = 0
BLIND_NIL = 14
#: In place of a bid while the cards are face down: look, then bid as the hand suggests.
LOOK = 15
#: The lowest bit of each side suit, for marking a seat void in all three.
ALL_SIDE_SUITS = sum(suit & -suit for suit in SIDE_SUITS)


class Auction(NamedTuple):
    """The bids, and the passes that follow them."""

    made: int  # how many seats have bid
    bids: Tally  # 0 for a nil of either kind
    blind: Tally
    to_pass: Tally  # the cards that each seat has yet to pass
    exchanged: tuple[Cards, Cards]  # by each team. A seat may read only its own team's


class Trick(NamedTuple):
    size: int
    led: Cards  # the whole suit, or 0 before the lead
    top: Cards  # the card that holds the trick so far
    holder: int


class Scene(NamedTuple):
    """All that everyone can see of a hand, and `auction.exchanged`."""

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
def new_scene(setup: Setup, first: int) -> Scene:
    auction = Auction(0, 0, 0, 0, (0, 0))
    return Scene(setup, auction, first, Trick(0, 0, 0, first), 0, setup.deck, 0, (0, 0))


@compilable
def bidding(scene: Scene) -> bool:
    return scene.auction.made < SEAT_COUNT


@compilable
def passing(scene: Scene) -> bool:
    return scene.auction.to_pass != 0


@compilable
def partner_has_bid(scene: Scene) -> bool:
    return scene.auction.made >= 2


@compilable
def legal_bids(scene: Scene, hand: Cards) -> tuple[bool, int, int]:
    """Whether Nil is allowed, and the least and most tricks: 0 and 0 if only Nil is."""
    setup, second = scene.setup, partner_has_bid(scene)
    partners = tally(scene.auction.bids, partner_of(scene.seat))
    if bids_count_trumps(setup):
        trumps = count(hand & TRUMPS)
        return setup.bidding == WHIZ or trumps == 0, trumps, trumps
    if setup.bidding == SUICIDE:
        return (True, 0, 0) if partners else (not second, SUICIDE_MINIMUM, TRICKS_PER_HAND)
    lacking = setup.min_contract - partners if second else 0
    return lacking <= 0, max(1, lacking), TRICKS_PER_HAND


@compilable
def after_bid(scene: Scene, bid: int) -> Scene:
    made, bids, blind, to_pass, exchanged = scene.auction
    if bid == BLIND_NIL:
        blind += one_for(scene.seat)
    else:
        bids += bid * one_for(scene.seat)
    seat = left_of(scene.seat)
    if made == SEAT_COUNT - 1 and scene.setup.nil_pass + scene.setup.blind_nil_pass:
        to_pass = _passes_due(scene.setup, bids, blind)
        seat = _next_to_pass(seat, bids, to_pass)
    return _with_auction(scene, Auction(made + 1, bids, blind, to_pass, exchanged), seat)


@compilable
def after_pass(scene: Scene, cards: Cards) -> Scene:
    made, bids, blind, to_pass, (first, second) = scene.auction
    to_pass &= ~(15 * one_for(scene.seat))
    exchanged = (first, second | cards) if scene.seat & 1 else (first | cards, second)
    seat = _next_to_pass(scene.trick.holder, bids, to_pass)
    return _with_auction(scene, Auction(made, bids, blind, to_pass, exchanged), seat)


@compilable
def _passes_due(setup: Setup, bids: Tally, blind: Tally) -> Tally:
    due = 0
    for seat in range(SEAT_COUNT):
        if tally(bids, partner_of(seat)) and not tally(bids, seat):
            size = setup.blind_nil_pass if tally(blind, seat) else setup.nil_pass
            due += size * (one_for(seat) + one_for(partner_of(seat)))
    return due


@compilable
def _next_to_pass(first: int, bids: Tally, to_pass: Tally) -> int:
    """Each nil in the order of bidding, and then its partner. After them `first` leads."""
    for step in range(SEAT_COUNT):
        seat = (first + step) & 3
        if tally(to_pass, partner_of(seat)) and not tally(bids, seat):
            return seat if tally(to_pass, seat) else partner_of(seat)
    return first


@compilable
def _with_auction(scene: Scene, auction: Auction, seat: int) -> Scene:
    return Scene(
        scene.setup, auction, seat, scene.trick, scene.won, scene.out, scene.voids, scene.denied
    )


@compilable
def may_lead_trumps(scene: Scene) -> bool:
    return scene.setup.spades_any_time or scene.out & TRUMPS != scene.setup.deck & TRUMPS


@compilable
def legal_cards(scene: Scene, hand: Cards) -> Cards:
    if scene.trick.size:
        allowed = hand & scene.trick.led
        if scene.setup.must_trump and not allowed:
            allowed = hand & TRUMPS
    else:
        allowed = hand if may_lead_trumps(scene) else hand & ~TRUMPS
    return allowed if allowed else hand


@compilable
def winners(scene: Scene, cards: Cards) -> Cards:
    """Those of `cards` that would take over a trick that has been led."""
    return above(cards & (scene.trick.led | TRUMPS), scene.trick.top)


@compilable
def after_card(scene: Scene, card: Cards) -> Scene:
    seat, won, voids = scene.seat, scene.won, scene.voids
    size, led, top, holder = scene.trick
    if size == 0:
        led, top, holder = suit_of(card), card, seat
        if led == TRUMPS and not may_lead_trumps(scene):
            voids |= ALL_SIDE_SUITS << seat
    elif winners(scene, card):
        top, holder = card, seat
    if not card & led:
        voids |= void_mark(seat, led)
        if scene.setup.must_trump and not card & TRUMPS:
            voids |= void_mark(seat, TRUMPS)

    if size < SEAT_COUNT - 1:
        trick, seat = Trick(size + 1, led, top, holder), left_of(seat)
    else:
        trick, seat, won = Trick(0, 0, 0, holder), holder, won + one_for(holder)
    denied = _denied_after(scene, card)
    return Scene(scene.setup, scene.auction, seat, trick, won, scene.out ^ card, voids, denied)


@compilable
def _denied_after(scene: Scene, card: Cards) -> tuple[Cards, Cards]:
    """A nil plays its highest safe card, or else its lowest, so each card rules out others."""
    if tally(scene.auction.bids | scene.won, scene.seat):
        return scene.denied
    suit, top = suit_of(card), scene.trick.top
    if scene.trick.size == 0 or winners(scene, card):
        cards = below(suit, card)
    else:
        cards = below(above(suit, card), top & suit)
    first, second = scene.denied
    return (first, second | cards) if scene.seat & 1 else (first | cards, second)


@compilable
def after_move(scene: Scene, move: MoveCode) -> Scene:
    if bidding(scene):
        return after_bid(scene, move)
    return after_pass(scene, move) if passing(scene) else after_card(scene, move)
