"""What the seat on turn can work out from the board and its own hand."""

from collections.abc import Callable

from games.bots.kernel import compilable
from games.bots.kernel.bits import TRUMPS, Cards, above, below, count, highest, lowest, suit_of
from games.bots.kernel.board import SEAT_COUNT, Board, left_of, partner_of, tally, void_mark
from games.bots.kernel.setup import points_if_made, wins
from games.engine.scoring import BLIND_NIL_FACTOR

#: The card that a suit puts forward, and its merit beside those of the other suits.
Offer = tuple[Cards, float]


@compilable
def bid_nil(board: Board, seat: int) -> bool:
    return tally(board.auction.bids, seat) == 0


@compilable
def on_nil(board: Board, seat: int) -> bool:
    """Whether `seat` bid nil and has not yet taken a trick."""
    return tally(board.auction.bids | board.won, seat) == 0


@compilable
def plays_for_contract(board: Board, seat: int) -> bool:
    """Whether a trick of `seat`'s would count toward the contract, and break no nil."""
    return not bid_nil(board, seat) or (board.setup.nil_tricks_help and not on_nil(board, seat))


@compilable
def nil_stake(board: Board, seat: int) -> int:
    if not bid_nil(board, seat):
        return 0
    return board.setup.nil_points * (BLIND_NIL_FACTOR if tally(board.auction.blind, seat) else 1)


@compilable
def contract(board: Board, seat: int) -> int:
    return tally(board.auction.bids, seat) + tally(board.auction.bids, partner_of(seat))


@compilable
def need(board: Board, seat: int) -> int:
    """The tricks that `seat`'s team still needs; below zero once it has overtricks."""
    return own_need(board, seat) + own_need(board, partner_of(seat))


@compilable
def own_need(board: Board, seat: int) -> int:
    bid = tally(board.auction.bids, seat)
    return bid - tally(board.won, seat) if bid or board.setup.nil_tricks_help else 0


@compilable
def tricks_left(board: Board) -> int:
    """The one in progress included."""
    return (count(board.out) + SEAT_COUNT - 1) >> 2


@compilable
def contract_open(board: Board, seat: int) -> bool:
    """Whether the contract of `seat`'s team is neither made nor lost."""
    return 0 < need(board, seat) <= tricks_left(board)


@compilable
def spare_tricks(board: Board) -> int:
    """The tricks that will be bags for somebody if every open contract is made."""
    ours, theirs = need(board, board.seat), need(board, left_of(board.seat))
    left = tricks_left(board)
    return left - (ours if 0 < ours <= left else 0) - (theirs if 0 < theirs <= left else 0)


@compilable
def contract_wins_game(board: Board) -> bool:
    """Whether making the contract wins the game, bags aside, even if the opponents make theirs."""
    ours, theirs = score_if_made(board, board.seat), score_if_made(board, left_of(board.seat))
    return wins(board.setup, ours, theirs)


@compilable
def score_if_made(board: Board, seat: int) -> int:
    """The score of `seat`'s team if it makes its contract and any nil still alive, bags aside."""
    score = board.setup.scores[seat & 1] + points_if_made(board.setup, contract(board, seat))
    for bidder in (seat, partner_of(seat)):
        score += nil_stake(board, bidder) * (1 if on_nil(board, bidder) else -1)
    return score


@compilable
def is_last(board: Board) -> bool:
    return board.trick.size == SEAT_COUNT - 1


@compilable
def yet_to_play(board: Board, seat: int) -> bool:
    return board.trick.size + ((seat - board.seat) & 3) < SEAT_COUNT


@compilable
def partner_holds(board: Board) -> bool:
    """Whether the partner's card holds a trick in progress."""
    return board.trick.holder == partner_of(board.seat)


@compilable
def unseen(board: Board, hand: Cards, suit: Cards) -> Cards:
    return board.out & ~hand & suit


@compilable
def partners_cards(board: Board, hand: Cards) -> Cards:
    """The cards that the partner is known to hold, since they were passed."""
    first, second = board.auction.exchanged
    return (second if board.seat & 1 else first) & board.out & ~hand


@compilable
def masters(board: Board, hand: Cards, suit: Cards) -> Cards:
    """The cards of `hand` in `suit` that no unseen card of the suit outranks."""
    return above(hand & suit, highest(unseen(board, hand, suit)))


@compilable
def may_hold(board: Board, hand: Cards, seat: int, suit: Cards) -> bool:
    return unseen(board, hand, suit) != 0 and not board.voids & void_mark(seat, suit)


@compilable
def will_ruff(board: Board, hand: Cards, seat: int, suit: Cards) -> bool:
    """Whether `seat` is known to be out of `suit`, and not known to be out of trumps."""
    return not may_hold(board, hand, seat, suit) and may_hold(board, hand, seat, TRUMPS)


@compilable
def stands_up(board: Board, hand: Cards, card: Cards) -> bool:
    """Whether `card`, holding a trick that has been led, can lose only to an unforeseen ruff."""
    if is_last(board):
        return True
    # Of the seats to come, only the next is an opponent.
    rival, suit = left_of(board.seat), suit_of(card)
    if will_ruff(board, hand, rival, board.trick.led):
        return card > unseen(board, hand, TRUMPS) & ~partners_cards(board, hand)
    if suit != board.trick.led or not may_hold(board, hand, rival, suit):
        return True
    return card > unseen(board, hand, suit) & ~partners_cards(board, hand)


@compilable
def height(board: Board, hand: Cards, card: Cards) -> float:
    """The share of its suit's unseen cards that `card` beats: 1 for a master."""
    others = unseen(board, hand, suit_of(card))
    return count(below(others, card)) / count(others) if others else 1


@compilable
def equals(board: Board, hand: Cards, card: Cards) -> Cards:
    """`card` and its neighbours in `hand` that no card still in play separates from it."""
    suit = suit_of(card)
    others = unseen(board, hand, suit) | board.trick.top & suit
    return below(above(hand & suit, highest(below(others, card))), lowest(above(others, card)))


@compilable
def shortfall(board: Board, hand: Cards) -> int:
    """The tricks needed beyond those that this hand's trumps must take, by height or length."""
    by_length = count(hand & TRUMPS) - count(unseen(board, hand, TRUMPS))
    return need(board, board.seat) - max(count(masters(board, hand, TRUMPS)), by_length)


@compilable
def best_offer(
    judge: Callable[[Board, Cards, Cards], Offer], board: Board, hand: Cards, cards: Cards
) -> Cards:
    """Ask `judge` for an offer from each suit among `cards`, and take the best."""
    best, best_merit = 0, -1e9
    while cards:
        suit = suit_of(lowest(cards))
        cards &= ~suit
        card, merit = judge(board, hand, suit)
        if merit > best_merit:
            best, best_merit = card, merit
    return best
