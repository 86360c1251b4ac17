"""What the network is told of a move: only what the seat on turn can see, as small numbers.

Any change here needs new weights: see `games.bots.training`.
"""

from games.bots.kernel import compilable
from games.bots.kernel.bits import (
    SIDE_SUITS,
    TRUMPS,
    Cards,
    above,
    below,
    count,
    highest,
    lowest,
)
from games.bots.kernel.board import (
    BLIND_NIL,
    SEAT_COUNT,
    Board,
    left_of,
    partner_of,
    right_of,
    tally,
    void_mark,
    winners,
)
from games.bots.kernel.network import SLOTS_PER_TABLE, TABLES, Numbers
from games.bots.kernel.nils import nil_opponent
from games.bots.kernel.outcome import hands_to_come
from games.bots.kernel.reading import (
    contract,
    masters,
    need,
    on_nil,
    own_need,
    partners_cards,
    plays_for_contract,
    shortfall,
    spare_tricks,
    tricks_left,
    unseen,
)
from games.bots.kernel.setup import Setup
from games.bots.kernel.stakes import LEVELS
from games.engine.scoring import POINTS_PER_TRICK

Features = tuple[int, ...]

#: Where each group of features starts within a table. `HEAD` holds the output's weights.
SITUATION, SUIT, MOVE, HEAD = 0, 17, 25, 31
BID_TABLE = (TABLES - 1) * SLOTS_PER_TABLE
#: What a seat that has yet to speak is expected to bid.
USUAL_BID = 3


@compilable
def card_table(board: Board, hand: Cards) -> int:
    """The first slot of the weights for this kind of turn: whose nil is alive, and who led what."""
    seat = board.seat
    nil = 1 if on_nil(board, left_of(seat)) | on_nil(board, right_of(seat)) else 0
    nil = 2 if on_nil(board, partner_of(seat)) else nil
    nil = 3 if on_nil(board, seat) else nil
    turn = (board.trick.size > 0) + (hand & board.trick.led != 0)
    return (3 * nil + turn) * SLOTS_PER_TABLE


@compilable
def play_situation(board: Board, hand: Cards, stakes: Numbers) -> Features:
    """`stakes` has a row of `stakes.Levels` for each team."""
    seat, setup, left = board.seat, board.setup, tricks_left(board)
    size, led, top, holder = board.trick
    ours, theirs = need(board, seat), need(board, left_of(seat))
    we_are_open, they_are_open = (ours > 0) & (ours <= left), (theirs > 0) & (theirs <= left)
    first, second, third = SIDE_SUITS
    side_masters = masters(board, hand, first) | masters(board, hand, second)
    side_masters |= masters(board, hand, third)
    nils = on_nil(board, left_of(seat)) + 2 * on_nil(board, right_of(seat))
    nils += 4 * plays_for_contract(board, partner_of(seat)) + 8 * plays_for_contract(board, seat)
    us, them = seat & 1, left_of(seat) & 1
    beat_top = min(count(above(unseen(board, hand, led), top)), 5) if top & led else 6
    return (
        4 * size + ((holder - seat) & 3) + 16 * (led == TRUMPS),
        _within(ours, -1, 6) + 8 * _within(left - ours, -1, 4),
        _within(theirs, -1, 6) + 8 * _within(left - theirs, -1, 4),
        left,
        _within(spare_tricks(board), -2, 5) + 8 * we_are_open + 16 * they_are_open,
        _within(own_need(board, partner_of(seat)), -2, 5),
        _within(own_need(board, left_of(seat)), -1, 4)
        + 6 * _within(own_need(board, right_of(seat)), -1, 4),
        min(count(hand & TRUMPS), 5) + 6 * min(count(unseen(board, hand, TRUMPS)), 9),
        _within(shortfall(board, hand), -2, 5) + 8 * min(count(side_masters), 4),
        _top_cards(board, hand, TRUMPS),
        _voids(board, TRUMPS) + 8 * _voids(board, led),
        nils + 16 * size,
        4 * (board.auction.blind != 0) + 8 * setup.bidding,
        beat_top + 7 * min(count(unseen(board, hand, led)), 8),
        stakes[us, 0] + LEVELS * stakes[them, 0],
        stakes[us, 1] + LEVELS * stakes[them, 1],
        stakes[us, 2] + LEVELS * stakes[them, 2],
    )


@compilable
def suit_features(board: Board, hand: Cards, suit: Cards) -> Features:
    held, others, trumps = hand & suit, unseen(board, hand, suit), suit == TRUMPS
    length, bottom = count(held), lowest(held)
    return (
        min(length, 7) + 8 * min(count(hand & TRUMPS), 3) + 32 * trumps,
        min(count(others), 11) + 12 * (min(length, 5) - 1),
        _voids(board, suit) + 8 * _voids(board, TRUMPS),
        _top_cards(board, hand, suit) + 16 * trumps + 32 * (length > 2),
        min(count(below(others, bottom)), 6)
        + 7 * min(count(below(others, lowest(held ^ bottom))), 8),
        min(count(_nils_cards(board, hand, suit)), 7) + 8 * min(count(above(others, bottom)), 7),
    )


@compilable
def card_features(board: Board, hand: Cards, suit: Cards, run: Cards) -> Features:
    """`run` is cards of `suit` that are equal to one another."""
    card, held, others = lowest(run), hand & suit & ~run, unseen(board, hand, suit)
    size, trumps = board.trick.size, suit == TRUMPS
    winning, higher = winners(board, card) != 0, count(above(others, card))
    nils, known = _nils_cards(board, hand, suit), partners_cards(board, hand) & suit
    return (
        min(higher, 11) + 12 * trumps + 24 * winning,
        min(count(below(others, card)), 11) + 12 * min(higher, 4),
        min(count(above(held, card)), 3)
        + 4 * min(count(below(held, card)), 3)
        + 16 * (min(count(run), 3) - 1),
        winning
        + 2 * size
        + 8 * (board.trick.holder == partner_of(board.seat))
        + 16 * min(higher, 3),
        min(count(above(nils, card)), 4)
        + 5 * min(count(below(nils, card)), 2)
        + 15 * (known > card)
        + 30 * (below(known, card) != 0),
    )


@compilable
def bid_situation(board: Board, hand: Cards) -> Features:
    seat, setup, made = board.seat, board.setup, board.auction.made
    held, others = hand & TRUMPS, unseen(board, hand, TRUMPS)
    length, best = count(held), highest(held)
    us, them = seat & 1, left_of(seat) & 1
    hands = min(int(hands_to_come(setup, *setup.scores)), 4) - 1
    return (
        _bid_heard(board, right_of(seat), 1),
        _bid_heard(board, partner_of(seat), 2),
        _bid_heard(board, left_of(seat), 3),
        made + SEAT_COUNT * min(contract(board, 0) + contract(board, 1), 15),
        setup.bidding + 4 * setup.nil_pass,
        count(setup.deck & TRUMPS) % 4,
        setup.min_contract + 8 * (made < 2),
        min(setup.nil_points // 50, 4),
        held >> 49,  # the six best trumps
        (held >> 52) + 8 * min(length, 7),
        count(above(others, best)) + 16 * min(length, 3),
        count(above(others, highest(held ^ best))) + 16 * _within(length, 2, 5),
        _within((setup.scores[us] - setup.scores[them] + 20) // 40, -7, 7) + 16 * hands,
        _bag_room(setup, us) + 16 * hands,
        _bag_room(setup, them) + 16 * hands,
    )


@compilable
def side_suit_features(board: Board, hand: Cards, suit: Cards) -> Features:
    held, others = hand & suit, unseen(board, hand, suit)
    length, ranks = min(count(held), 7), held >> count(lowest(suit) - 1)
    but_one = held & held - 1
    return (
        (ranks >> 10) + 8 * length,
        (ranks >> 7 & 7) + 8 * length,
        length + 8 * min(count(hand & TRUMPS), 7),
        count(below(others, lowest(held))) + 14 * min(length, 3),
        count(below(others, lowest(but_one))) + 14 * _within(length, 1, 4),
        count(below(others, lowest(but_one & but_one - 1))) + 14 * _within(length, 2, 5),
    )


@compilable
def bid_features(board: Board, bid: int, tricks: float, margin: float) -> Features:
    """`tricks` and `margin` are the rules of thumb's count of the hand and its fitness for Nil."""
    team = contract(board, board.seat) + bid
    return (
        bid,
        1 + _within(int(4 * (bid - tricks) + 16), 0, 32) if bid else 0,
        0 if bid else 1 + _within(int(5 * margin + 16), 0, 32),
        min(team, 15) + 16 * board.setup.ten_for_200 + 32 * (board.auction.made < 2),
        min(team + contract(board, left_of(board.seat)), 15) + 16 * board.auction.made,
        _outlook(board, bid),
    )


@compilable
def _outlook(board: Board, bid: int) -> int:
    """Who would lead and whether the game would end, if this bid and all the others were made."""
    setup, made, seat = board.setup, board.auction.made, board.seat
    ours = setup.scores[seat & 1] + _promised(setup, bid)
    ours += _promised(setup, _bid_heard(board, partner_of(seat), 2))
    theirs = setup.scores[left_of(seat) & 1] + _promised(setup, _bid_heard(board, left_of(seat), 3))
    theirs += _promised(setup, _bid_heard(board, right_of(seat), 1))
    short = (setup.target - max(ours, theirs) + 9) // POINTS_PER_TRICK
    if short > 0 and setup.hands_left > 0:
        return 48 + min(short - 1, 7) + 8 * (ours > theirs)
    lead = (ours - theirs) // POINTS_PER_TRICK
    return _within(lead if lead >= -4 else -4 + (lead + 3) // 4, -8, 3) + 12 * made


@compilable
def _promised(setup: Setup, bid: int) -> int:
    """The points of a bid from `_bid_heard`. A Blind Nil is counted as nothing, as most fail."""
    if bid >= BLIND_NIL:
        return POINTS_PER_TRICK * USUAL_BID * (bid > BLIND_NIL)
    return POINTS_PER_TRICK * bid if bid else setup.nil_points


@compilable
def _bag_room(setup: Setup, team: int) -> int:
    """The bags that would bring the team a penalty, or 0 if there is none to fear."""
    return min(setup.bag_limit - setup.bags[team], 10) * (setup.bag_penalty > setup.bag_limit)


@compilable
def _within(number: int, least: int, most: int) -> int:
    """`number` held between the limits, and counted from the lower."""
    return min(max(number, least), most) - least


@compilable
def _bid_heard(board: Board, seat: int, turns_ago: int) -> int:
    if board.auction.made < turns_ago:
        return BLIND_NIL + 1
    return BLIND_NIL if tally(board.auction.blind, seat) else tally(board.auction.bids, seat)


@compilable
def _voids(board: Board, suit: Cards) -> int:
    """A bit for each other seat that has shown out of `suit`, from the left."""
    marks = board.voids >> (count(void_mark(0, suit) - 1) & 63) & 15 if suit else 0
    return (marks * 17) >> (board.seat + 1) & 7


@compilable
def _top_cards(board: Board, hand: Cards, suit: Cards) -> int:
    """A bit for each of the four best cards left in `suit` that `hand` holds."""
    cards, held = board.out & suit, 0
    for _ in range(4):
        card = highest(cards)
        cards, held = cards ^ card, 2 * held + (hand & card != 0)
    return held


@compilable
def _nils_cards(board: Board, hand: Cards, suit: Cards) -> Cards:
    """The cards of `suit` that the partner's nil may hold, or else an opponent's."""
    partner = partner_of(board.seat)
    bidder = partner if on_nil(board, partner) else nil_opponent(board)
    denied = board.denied[1] if bidder & 1 else board.denied[0]
    holds = on_nil(board, bidder) & (board.voids & void_mark(bidder, suit) == 0)
    return unseen(board, hand, suit) & ~denied if holds else 0
