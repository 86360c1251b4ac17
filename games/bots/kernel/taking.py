"""Playing to take tricks."""

from games.bots.kernel import compilable
from games.bots.kernel.bits import TRUMPS, Cards, above, below, count, highest, lowest
from games.bots.kernel.board import Board, left_of, partner_of, right_of, winners
from games.bots.kernel.reading import (
    Offer,
    best_offer,
    height,
    masters,
    may_hold,
    need,
    own_need,
    partner_holds,
    plays_for_contract,
    stands_up,
    unseen,
    will_ruff,
)


@compilable
def take(board: Board, hand: Cards, legal: Cards) -> Cards:
    if board.trick.size == 0:
        return best_offer(_lead, board, hand, legal)
    card = _contest(board, hand, winners(board, legal))
    if card:
        return card
    return lowest(legal) if legal & board.trick.led else best_offer(_discard, board, hand, legal)


@compilable
def _contest(board: Board, hand: Cards, winning: Cards) -> Cards:
    """The card with which to try for the trick, or 0 to let it go."""
    if not winning or partner_is_winning(board, hand):
        return 0
    cheapest, second_hand = lowest(winning), board.trick.size == 1
    if not cheapest & board.trick.led:
        return _ruff(board, hand, winning)
    if stands_up(board, hand, cheapest):
        return cheapest
    if board.trick.led == TRUMPS and second_hand:
        return 0  # a top trump will take a trick whenever it is played
    if will_ruff(board, hand, left_of(board.seat), board.trick.led):
        return 0 if partner_holds(board) else cheapest
    sure = masters(board, hand, board.trick.led) & winning
    if sure:
        return lowest(sure)
    if second_hand:
        return 0
    best = highest(winning)
    shut_out = above(below(unseen(board, hand, board.trick.led), best), board.trick.top)
    return best if shut_out or not partner_holds(board) else 0


@compilable
def _ruff(board: Board, hand: Cards, trumps: Cards) -> Cards:
    """Low as a rule, high from a short holding that would be overruffed, or 0 to discard."""
    if board.trick.size == 1 and hand & ~TRUMPS and _partner_ruffs(board, hand, board.trick.led):
        return 0  # the partner plays last, and one trump is enough
    if count(hand & TRUMPS) <= 3 and not stands_up(board, hand, lowest(trumps)):
        return highest(trumps)
    return lowest(trumps)


@compilable
def _partner_ruffs(board: Board, hand: Cards, suit: Cards) -> bool:
    partner = partner_of(board.seat)
    return will_ruff(board, hand, partner, suit) and plays_for_contract(board, partner)


@compilable
def partner_is_winning(board: Board, hand: Cards) -> bool:
    """Whether the partner's card should take the trick, and count toward the contract."""
    return (
        partner_holds(board)
        and plays_for_contract(board, partner_of(board.seat))
        and stands_up(board, hand, board.trick.top)
    )


@compilable
def _lead(board: Board, hand: Cards, suit: Cards) -> Offer:
    return _lead_trump(board, hand) if suit == TRUMPS else _lead_side_suit(board, hand, suit)


@compilable
def _lead_trump(board: Board, hand: Cards) -> Offer:
    """Draw trumps from length, or toward a partner who has tricks to come."""
    seat, held, others = board.seat, hand & TRUMPS, unseen(board, hand, TRUMPS)
    if not (
        may_hold(board, hand, left_of(seat), TRUMPS)
        or may_hold(board, hand, right_of(seat), TRUMPS)
    ):
        return lowest(held), -5.5
    merit = 4.0 * (count(held) - count(others) / 3) + 2.4 * own_need(board, partner_of(seat))
    merit -= 1.3 * need(board, left_of(seat)) + 4.0
    return highest(held) if held > others else lowest(held), merit


@compilable
def _lead_side_suit(board: Board, hand: Cards, suit: Cards) -> Offer:
    """Cash a master before it is ruffed, give the partner a ruff, or work toward one."""
    seat, held, others = board.seat, hand & suit, unseen(board, hand, suit)
    partner_ruffs = _partner_ruffs(board, hand, suit)
    if will_ruff(board, hand, right_of(seat), suit):
        return lowest(held), -3.0
    if will_ruff(board, hand, left_of(seat), suit):
        return lowest(held), 7.0 if partner_ruffs else -0.5
    if held > others:
        return highest(held), 4.5 - 0.55 * count(others)
    if partner_ruffs:
        return lowest(held), 7.0
    merit = 2.0 * max(0, 3 - count(held)) if hand & TRUMPS else 0
    second_best = above(held, highest(others ^ highest(others)))
    if count(second_best) > 1:
        return highest(held), merit + 2.0  # drives out the master and leaves one of ours
    return lowest(held), merit


@compilable
def _discard(board: Board, hand: Cards, suit: Cards) -> Offer:
    """Shorten a suit to ruff it, or with no trumps throw from length. Keep an honour's guards."""
    held, others = hand & suit, unseen(board, hand, suit)
    if suit == TRUMPS:
        return lowest(held), -100
    merit = count(held) * (-1.7 if hand & TRUMPS else 0.5)
    if count(above(others, highest(held))) == count(held) - 1:
        merit -= 2.5
    return lowest(held), merit - 2.0 * height(board, hand, lowest(held))
