"""How well a guessed hand explains one move of its seat. No move rules a hand out."""

from math import exp

from games.bots.kernel import compilable
from games.bots.kernel.bidding import TRICKS_PER_CARD_PASSED, estimate, nil_margin, room_to_bid
from games.bots.kernel.bits import Cards, count
from games.bots.kernel.board import BLIND_NIL, NIL, Board, legal_bids, legal_cards
from games.bots.kernel.policy import choose_card
from games.bots.kernel.reading import equals
from games.bots.kernel.setup import FREE, bids_count_trumps

#: How far from the count of their hand people bid, in tricks.
BID_SPREAD = 0.6
#: How quickly a Nil grows unlikely as the hand grows unfit for one.
NIL_SHARPNESS = 2.5
#: How much worse a nil's hand may be, even after its pass, when it was not chosen for its cards.
UNCHOSEN_NIL_SLACK = 1.5
#: The weight of a bid that makes no sense at all, so that no bid can rule out every deal.
WILD_BID = 0.01
#: How often a card is taken to be played at random, not as the rules of thumb would.
RANDOM_PLAY_RATE = 0.55


@compilable
def bid_fit(board: Board, hand: Cards, bid: int, passed: int) -> float:
    """`hand` is as it was dealt, or else as it was after an exchange of `passed` cards."""
    may_nil, least, most = legal_bids(board, hand)
    nil, fit = bid in (NIL, BLIND_NIL), 1.0
    chosen = bid != BLIND_NIL and may_nil and most > 0
    # In Whiz and Suicide, a seat that could have bid Nil says much by not doing so.
    declined = chosen and not passed and board.setup.bidding != FREE
    if (chosen or passed > 0) if nil else declined:
        margin = nil_margin(board, hand, 0 if passed else board.setup.nil_pass)
        chance = 1 / (1 + exp(-NIL_SHARPNESS * (margin if chosen else margin + UNCHOSEN_NIL_SLACK)))
        fit = WILD_BID / 10 + chance if nil else 1 + 10 * WILD_BID - chance
    if nil or bids_count_trumps(board.setup):
        return fit
    tricks = estimate(board, hand) - TRICKS_PER_CARD_PASSED * passed
    expected, spread = max(least, min(tricks, room_to_bid(board))), BID_SPREAD + 0.1 * passed
    return fit * (WILD_BID + exp(-(((bid - expected) / spread) ** 2) / 2))


@compilable
def card_fit(board: Board, hand: Cards, card: Cards) -> float:
    if board.trick.size == 0:
        return 1.0  # leads vary too much between players to say anything of the hand
    by_rule = choose_card(board, hand) & equals(board, hand, card) != 0
    return RANDOM_PLAY_RATE / count(legal_cards(board, hand)) + (1 - RANDOM_PLAY_RATE) * by_rule
