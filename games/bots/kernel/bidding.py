"""Bidding by counting the hand. The weights here and in the card play come from self-play."""

from games.bots.kernel import compilable, outlined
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
from games.bots.kernel.board import (
    NIL,
    SEAT_COUNT,
    Board,
    legal_bids,
    partner_has_bid,
    partner_of,
    tally,
)
from games.bots.kernel.reading import Offer, best_offer, bid_nil, contract, height, unseen
from games.bots.kernel.setup import SUICIDE, WHIZ
from games.engine.rules import TRICKS_PER_HAND
from games.engine.scoring import BIG_CONTRACT

TWO_TOP_TRUMPS = TOP_TRUMP | TOP_TRUMP >> 1
#: The six best trumps, whichever cards the variant puts there.
TRUMP_HONOURS = TRUMPS & -(TOP_TRUMP >> 5)
#: What each card from a nil partner adds to a hand.
TRICKS_PER_CARD_PASSED = 0.4
#: The value of a Nil for which the weights were tuned.
USUAL_NIL_POINTS = 100


@compilable
def choose_bid(board: Board, hand: Cards) -> int:
    margin = nil_margin(board, hand, board.setup.nil_pass)
    return bid_on_count(board, hand, estimate(board, hand), margin)


@compilable
def bid_on_count(board: Board, hand: Cards, tricks: float, margin: float) -> int:
    may_nil, least, most = legal_bids(board, hand)
    if most == 0 or (may_nil and margin > 0):
        return NIL
    bid = int(tricks + 1 / 2)
    if board.setup.ten_for_200 and partner_has_bid(board):
        to_ten = BIG_CONTRACT - contract(board, board.seat)
        if tricks > to_ten - 0.9:
            bid = max(bid, to_ten)
    return max(least, min(bid, room_to_bid(board), most))


@compilable
def room_to_bid(board: Board) -> int:
    """The bid that would take the team's contract to every trick."""
    return TRICKS_PER_HAND - contract(board, board.seat)


@outlined
def estimate(board: Board, hand: Cards) -> float:
    """The tricks that `hand` is worth bidding: fewer when the others have claimed many."""
    claimed = contract(board, 0) + contract(board, 1)
    tricks = count_tricks(board, hand) + 0.3 * board.auction.made - 0.11 * claimed
    if board.auction.made == SEAT_COUNT - 1:
        tricks -= 0.5 * min(2, max(0, claimed + tricks - 12.3))
    return tricks + _from_nil_partner(board)


@compilable
def _from_nil_partner(board: Board) -> float:
    """The tricks that come with the partner's pass, and in Suicide with the cards it must duck."""
    setup, partner = board.setup, partner_of(board.seat)
    if setup.bidding == SUICIDE:
        return 0.7 + TRICKS_PER_CARD_PASSED * setup.nil_pass
    if not (partner_has_bid(board) and bid_nil(board, partner)):
        return 0.0
    size = setup.blind_nil_pass if tally(board.auction.blind, partner) else setup.nil_pass
    return TRICKS_PER_CARD_PASSED * size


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


@outlined
def nil_margin(board: Board, hand: Cards, to_pass: int) -> float:
    """Above zero when `hand` suits Nil, which a strong partner helps and a good hand wastes."""
    partner = partner_of(board.seat)
    if hand & board.setup.jokers or (partner_has_bid(board) and bid_nil(board, partner)):
        return -10
    kept = without_dangers(board, hand, to_pass)
    if kept & TWO_TOP_TRUMPS:
        return -10
    tricks = count_tricks(board, kept)
    margin = 1.35 - 0.42 * tricks - danger(board, kept, TRUMPS)
    for suit in SIDE_SUITS:
        margin += 0.2 * max(0, 3 - count(kept & suit)) - danger(board, kept, suit)
    if partner_has_bid(board):
        margin += 0.14 * (tally(board.auction.bids, partner) - 3)
    # The cards that are passed help the partner to cover.
    return margin + 0.1 * to_pass + _house_bias(board, hand, tricks)


@compilable
def _house_bias(board: Board, hand: Cards, tricks: float) -> float:
    """How much the table's rules favour Nil over the other bids. Under the default ones, 0."""
    setup = board.setup
    if setup.bidding == SUICIDE:
        # Otherwise the partner must bid Nil, so this hand need only be fitter than most.
        return 1.9 - 0.8 * setup.nil_pass
    bias = 0.2 * max(1.0, tricks) * (1 - USUAL_NIL_POINTS / setup.nil_points)
    if setup.bidding == WHIZ:
        bias += 0.3 * max(0.0, count(hand & TRUMPS) - tricks)
    if not partner_has_bid(board):
        bias -= 0.15 * max(0, setup.min_contract - 3)  # which the partner must then bid alone
    return bias


@compilable
def without_dangers(board: Board, hand: Cards, number: int) -> Cards:
    """`hand` less the `number` of cards that a nil would most like to pass."""
    for _ in range(number):
        hand ^= best_offer(_dangerous_card, board, hand, hand)
    return hand


@compilable
def _dangerous_card(board: Board, hand: Cards, suit: Cards) -> Offer:
    """A high trump, or the top of a side suit that is high and short enough to be rid of."""
    card, length = highest(hand & suit), count(hand & suit)
    if suit != TRUMPS:
        return card, danger(board, hand, suit) / (0.7 + 0.3 * length)
    if card & TWO_TOP_TRUMPS:
        return card, 100.0
    return card, 4 * height(board, hand, card) ** 3 + 0.65 * max(0, length - 3)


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
