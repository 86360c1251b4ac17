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
from games.bots.kernel.scene import (
    BLIND_NIL,
    SEAT_COUNT,
    Scene,
    left_of,
    partner_of,
    right_of,
    tally,
    void_mark,
    winners,
)
from games.bots.kernel.setup import Setup
from games.bots.kernel.stakes import LEVELS
from games.engine.scoring import POINTS_PER_TRICK

Features = tuple[int, ...]

#: Where each group of features starts within a table. `HEAD` holds the output's weights.
SITUATION, SUIT, MOVE, HEAD = 0, 18, 25, 31
BID_TABLE = (TABLES - 1) * SLOTS_PER_TABLE
#: What a seat that has yet to speak is expected to bid.
USUAL_BID = 3


@compilable
def card_table(scene: Scene, hand: Cards) -> int:
    """The first slot of the weights for this kind of turn: whose nil is alive, and who led what."""
    turn = (scene.trick.size > 0) + (hand & scene.trick.led != 0)
    return (3 * whose_nil(scene) + turn) * SLOTS_PER_TABLE


@compilable
def whose_nil(scene: Scene) -> int:
    """0 if none is alive, and then an opponent's, the partner's, or that of the seat on turn."""
    seat = scene.seat
    nil = 1 if on_nil(scene, left_of(seat)) | on_nil(scene, right_of(seat)) else 0
    nil = 2 if on_nil(scene, partner_of(seat)) else nil
    return 3 if on_nil(scene, seat) else nil


@compilable
def play_situation(scene: Scene, hand: Cards, stakes: Numbers) -> Features:
    """`stakes` has a row of `stakes.Levels` for each team."""
    seat, setup, left = scene.seat, scene.setup, tricks_left(scene)
    size, led, top, holder = scene.trick
    ours, theirs = need(scene, seat), need(scene, left_of(seat))
    we_are_open, they_are_open = (ours > 0) & (ours <= left), (theirs > 0) & (theirs <= left)
    first, second, third = SIDE_SUITS
    side_masters = masters(scene, hand, first) | masters(scene, hand, second)
    side_masters |= masters(scene, hand, third)
    nils = on_nil(scene, left_of(seat)) + 2 * on_nil(scene, right_of(seat))
    nils += 4 * plays_for_contract(scene, partner_of(seat)) + 8 * plays_for_contract(scene, seat)
    us, them = seat & 1, left_of(seat) & 1
    has_passed = setup.nil_pass + setup.blind_nil_pass * (scene.auction.blind != 0) > 0
    beat_top = min(count(above(unseen(scene, hand, led), top)), 5) if top & led else 6
    return (
        4 * size + ((holder - seat) & 3) + 16 * (led == TRUMPS),
        within(ours, -1, 6) + 8 * within(left - ours, -1, 4),
        within(theirs, -1, 6) + 8 * within(left - theirs, -1, 4),
        left,
        within(spare_tricks(scene), -2, 5) + 8 * we_are_open + 16 * they_are_open,
        within(own_need(scene, partner_of(seat)), -2, 5),
        within(own_need(scene, left_of(seat)), -1, 4)
        + 6 * within(own_need(scene, right_of(seat)), -1, 4),
        min(count(hand & TRUMPS), 5) + 6 * min(count(unseen(scene, hand, TRUMPS)), 9),
        within(shortfall(scene, hand), -2, 5) + 8 * min(count(side_masters), 4),
        _top_cards(scene, hand, TRUMPS),
        _voids(scene, TRUMPS) + 8 * _voids(scene, led),
        nils + 16 * size,
        has_passed + 4 * (scene.auction.blind != 0) + 8 * setup.bidding,
        beat_top + 7 * min(count(unseen(scene, hand, led)), 8),
        stakes[us, 0] + LEVELS * stakes[them, 0],
        stakes[us, 1] + LEVELS * stakes[them, 1],
        stakes[us, 2] + LEVELS * stakes[them, 2],
        _shape(scene, hand, first) + _shape(scene, hand, second) + _shape(scene, hand, third),
    )


@compilable
def _shape(scene: Scene, hand: Cards, suit: Cards) -> int:
    """Whether a side suit is nearly gone, has a card that must lose, and has the second best."""
    held, others = hand & suit, unseen(scene, hand, suit)
    loser = (held != 0) & (count(below(others, lowest(held))) < 2) & (others > lowest(held))
    second = above(held, highest(others ^ highest(others))) & highest(others) - 1 != 0
    return (count(held) < 2) + 4 * loser + 16 * second


@compilable
def suit_features(scene: Scene, hand: Cards, suit: Cards) -> Features:
    held, others, trumps = hand & suit, unseen(scene, hand, suit), suit == TRUMPS
    length, bottom = count(held), lowest(held)
    return (
        min(length, 7) + 8 * min(count(hand & TRUMPS), 3) + 32 * trumps,
        min(count(others), 11) + 12 * (min(length, 5) - 1),
        _voids(scene, suit) + 8 * _voids(scene, TRUMPS),
        _top_cards(scene, hand, suit) + 16 * trumps + 32 * (length > 2),
        min(count(below(others, bottom)), 6)
        + 7 * min(count(below(others, lowest(held ^ bottom))), 8),
        min(count(_nils_cards(scene, hand, suit)), 7) + 8 * min(count(above(others, bottom)), 7),
    )


@compilable
def card_features(scene: Scene, hand: Cards, suit: Cards, run: Cards) -> Features:
    """`run` is cards of `suit` that are equal to one another."""
    card, held, others = lowest(run), hand & suit & ~run, unseen(scene, hand, suit)
    size, trumps = scene.trick.size, suit == TRUMPS
    winning, higher = winners(scene, card) != 0, count(above(others, card))
    nils, known = _nils_cards(scene, hand, suit), partners_cards(scene, hand) & suit
    return (
        min(higher, 11) + 12 * trumps + 24 * winning,
        min(count(below(others, card)), 11) + 12 * min(higher, 4),
        min(count(above(held, card)), 3)
        + 4 * min(count(below(held, card)), 3)
        + 16 * (min(count(run), 3) - 1),
        winning
        + 2 * size
        + 8 * (scene.trick.holder == partner_of(scene.seat))
        + 16 * min(higher, 3),
        min(count(above(nils, card)), 4)
        + 5 * min(count(below(nils, card)), 2)
        + 15 * (known > card)
        + 30 * (below(known, card) != 0),
    )


@compilable
def bid_situation(scene: Scene, hand: Cards) -> Features:
    seat, setup, made = scene.seat, scene.setup, scene.auction.made
    held, others = hand & TRUMPS, unseen(scene, hand, TRUMPS)
    length, best = count(held), highest(held)
    us, them = seat & 1, left_of(seat) & 1
    hands = min(int(hands_to_come(setup, *setup.scores)), 4) - 1
    return (
        bid_heard(scene, right_of(seat), 1),
        bid_heard(scene, partner_of(seat), 2),
        bid_heard(scene, left_of(seat), 3),
        made + SEAT_COUNT * min(contract(scene, 0) + contract(scene, 1), 15),
        setup.bidding + 4 * setup.nil_pass + 20 * min(setup.blind_nil_pass, 2),
        count(setup.deck & TRUMPS) % 4,
        setup.min_contract + 8 * (made < 2),
        min(setup.nil_points // 50, 4),
        held >> 49,  # the six best trumps
        (held >> 52) + 8 * min(length, 7),
        count(above(others, best)) + 16 * min(length, 3),
        count(above(others, highest(held ^ best))) + 16 * within(length, 2, 5),
        within((setup.scores[us] - setup.scores[them] + 20) // 40, -7, 7) + 16 * hands,
        _bag_room(setup, us) + 16 * hands,
        _bag_room(setup, them) + 16 * hands,
    )


@compilable
def side_suit_features(scene: Scene, hand: Cards, suit: Cards) -> Features:
    held, others = hand & suit, unseen(scene, hand, suit)
    length, ranks = min(count(held), 7), held >> count(lowest(suit) - 1)
    but_one = held & held - 1
    return (
        (ranks >> 10) + 8 * length,
        (ranks >> 7 & 7) + 8 * length,
        length + 8 * min(count(hand & TRUMPS), 7),
        count(below(others, lowest(held))) + 14 * min(length, 3),
        count(below(others, lowest(but_one))) + 14 * within(length, 1, 4),
        count(below(others, lowest(but_one & but_one - 1))) + 14 * within(length, 2, 5),
    )


@compilable
def bid_features(scene: Scene, bid: int, tricks: float, margin: float) -> Features:
    """`tricks` and `margin` are the rules of thumb's count of the hand and its fitness for Nil."""
    team = contract(scene, scene.seat) + bid
    return (
        bid,
        1 + within(int(4 * (bid - tricks) + 16), 0, 32) if bid else 0,
        0 if bid else 1 + within(int(5 * margin + 16), 0, 32),
        min(team, 15) + 16 * scene.setup.ten_for_200 + 32 * (scene.auction.made < 2),
        min(team + contract(scene, left_of(scene.seat)), 15) + 16 * scene.auction.made,
        _outlook(scene, bid),
    )


@compilable
def _outlook(scene: Scene, bid: int) -> int:
    """Who would lead and whether the game would end, if this bid and all the others were made."""
    setup, made, seat = scene.setup, scene.auction.made, scene.seat
    ours = setup.scores[seat & 1] + _promised(setup, bid)
    ours += _promised(setup, bid_heard(scene, partner_of(seat), 2))
    theirs = setup.scores[left_of(seat) & 1] + _promised(setup, bid_heard(scene, left_of(seat), 3))
    theirs += _promised(setup, bid_heard(scene, right_of(seat), 1))
    short = (setup.target - max(ours, theirs) + 9) // POINTS_PER_TRICK
    if short > 0 and setup.hands_left > 0:
        return 48 + min(short - 1, 7) + 8 * (ours > theirs)
    lead = (ours - theirs) // POINTS_PER_TRICK
    return within(lead if lead >= -4 else -4 + (lead + 3) // 4, -8, 3) + 12 * made


@compilable
def _promised(setup: Setup, bid: int) -> int:
    """The points of a bid from `bid_heard`. A Blind Nil is counted as nothing, as most fail."""
    if bid >= BLIND_NIL:
        return POINTS_PER_TRICK * USUAL_BID * (bid > BLIND_NIL)
    return POINTS_PER_TRICK * bid if bid else setup.nil_points


@compilable
def _bag_room(setup: Setup, team: int) -> int:
    """The bags that would bring the team a penalty, or 0 if there is none to fear."""
    return min(setup.bag_limit - setup.bags[team], 10) * (setup.bag_penalty > setup.bag_limit)


@compilable
def within(number: int, least: int, most: int) -> int:
    """`number` held between the limits, and counted from the lower."""
    return min(max(number, least), most) - least


@compilable
def bid_heard(scene: Scene, seat: int, turns_ago: int) -> int:
    if scene.auction.made < turns_ago:
        return BLIND_NIL + 1
    return BLIND_NIL if tally(scene.auction.blind, seat) else tally(scene.auction.bids, seat)


@compilable
def _voids(scene: Scene, suit: Cards) -> int:
    """A bit for each other seat that has shown out of `suit`, from the left."""
    marks = scene.voids >> (count(void_mark(0, suit) - 1) & 63) & 15 if suit else 0
    return (marks * 17) >> (scene.seat + 1) & 7


@compilable
def _top_cards(scene: Scene, hand: Cards, suit: Cards) -> int:
    """A bit for each of the four best cards left in `suit` that `hand` holds."""
    cards, held = scene.out & suit, 0
    for _ in range(4):
        card = highest(cards)
        cards, held = cards ^ card, 2 * held + (hand & card != 0)
    return held


@compilable
def _nils_cards(scene: Scene, hand: Cards, suit: Cards) -> Cards:
    """The cards of `suit` that the partner's nil may hold, or else an opponent's."""
    partner = partner_of(scene.seat)
    bidder = partner if on_nil(scene, partner) else nil_opponent(scene)
    denied = scene.denied[1] if bidder & 1 else scene.denied[0]
    holds = on_nil(scene, bidder) & (scene.voids & void_mark(bidder, suit) == 0)
    return unseen(scene, hand, suit) & ~denied if holds else 0
