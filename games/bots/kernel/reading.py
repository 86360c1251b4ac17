"""What the seat on turn can work out from the table and its own hand."""

from collections.abc import Callable

from games.bots.kernel import compilable
from games.bots.kernel.bits import TRUMPS, Cards, above, below, count, highest, lowest, suit_of
from games.bots.kernel.table import SEAT_COUNT, Table, left_of, partner_of, tally, void_mark
from games.engine.scoring import BLIND_NIL_FACTOR, POINTS_PER_TRICK

#: The card that a suit puts forward, and its merit beside those of the other suits.
Offer = tuple[Cards, float]


@compilable
def bid_nil(table: Table, seat: int) -> bool:
    return tally(table.auction.bids, seat) == 0


@compilable
def on_nil(table: Table, seat: int) -> bool:
    """Whether `seat` bid nil and has not yet taken a trick."""
    return tally(table.auction.bids | table.won, seat) == 0


@compilable
def nil_stake(table: Table, seat: int) -> int:
    if not bid_nil(table, seat):
        return 0
    return table.game.nil_points * (BLIND_NIL_FACTOR if tally(table.auction.blind, seat) else 1)


@compilable
def contract(table: Table, seat: int) -> int:
    return tally(table.auction.bids, seat) + tally(table.auction.bids, partner_of(seat))


@compilable
def need(table: Table, seat: int) -> int:
    """The tricks that `seat`'s team still needs; below zero once it has overtricks."""
    return own_need(table, seat) + own_need(table, partner_of(seat))


@compilable
def own_need(table: Table, seat: int) -> int:
    bid = tally(table.auction.bids, seat)
    return bid - tally(table.won, seat) if bid else 0


@compilable
def tricks_left(table: Table) -> int:
    """The one in progress included."""
    return (count(table.out) + SEAT_COUNT - 1) >> 2


@compilable
def contract_open(table: Table, seat: int) -> bool:
    """Whether the contract of `seat`'s team is neither made nor lost."""
    return 0 < need(table, seat) <= tricks_left(table)


@compilable
def spare_tricks(table: Table) -> int:
    """The tricks that will be bags for somebody if every open contract is made."""
    ours, theirs = need(table, table.seat), need(table, left_of(table.seat))
    left = tricks_left(table)
    return left - (ours if 0 < ours <= left else 0) - (theirs if 0 < theirs <= left else 0)


@compilable
def contract_wins_game(table: Table) -> bool:
    """Whether making the contract wins the game, bags aside, even if the opponents make theirs."""
    ours = _score_if_made(table, table.seat)
    return ours >= table.game.target and ours > _score_if_made(table, left_of(table.seat))


@compilable
def _score_if_made(table: Table, seat: int) -> int:
    score = table.game.scores[seat & 1] + POINTS_PER_TRICK * contract(table, seat)
    for bidder in (seat, partner_of(seat)):
        score += nil_stake(table, bidder) * (1 if on_nil(table, bidder) else -1)
    return score


@compilable
def is_last(table: Table) -> bool:
    return table.trick.size == SEAT_COUNT - 1


@compilable
def yet_to_play(table: Table, seat: int) -> bool:
    return table.trick.size + ((seat - table.seat) & 3) < SEAT_COUNT


@compilable
def partner_holds(table: Table) -> bool:
    """Whether the partner's card holds a trick in progress."""
    return table.trick.holder == partner_of(table.seat)


@compilable
def unseen(table: Table, hand: Cards, suit: Cards) -> Cards:
    return table.out & ~hand & suit


@compilable
def masters(table: Table, hand: Cards, suit: Cards) -> Cards:
    """The cards of `hand` in `suit` that no unseen card of the suit outranks."""
    return above(hand & suit, highest(unseen(table, hand, suit)))


@compilable
def may_hold(table: Table, hand: Cards, seat: int, suit: Cards) -> bool:
    return unseen(table, hand, suit) != 0 and not table.voids & void_mark(seat, suit)


@compilable
def will_ruff(table: Table, hand: Cards, seat: int, suit: Cards) -> bool:
    """Whether `seat` is known to be out of `suit`, and not known to be out of trumps."""
    return not may_hold(table, hand, seat, suit) and may_hold(table, hand, seat, TRUMPS)


@compilable
def stands_up(table: Table, hand: Cards, card: Cards) -> bool:
    """Whether `card`, holding a trick that has been led, can lose only to an unforeseen ruff."""
    if is_last(table):
        return True
    # Of the seats to come, only the next is an opponent.
    rival, suit = left_of(table.seat), suit_of(card)
    if will_ruff(table, hand, rival, table.trick.led):
        return card > unseen(table, hand, TRUMPS)
    if suit != table.trick.led or not may_hold(table, hand, rival, suit):
        return True
    return card > unseen(table, hand, suit)


@compilable
def height(table: Table, hand: Cards, card: Cards) -> float:
    """The share of its suit's unseen cards that `card` beats: 1 for a master."""
    others = unseen(table, hand, suit_of(card))
    return count(below(others, card)) / count(others) if others else 1


@compilable
def equals(table: Table, hand: Cards, card: Cards) -> Cards:
    """`card` and its neighbours in `hand` that no card still in play separates from it."""
    suit = suit_of(card)
    others = unseen(table, hand, suit) | table.trick.top & suit
    return below(above(hand & suit, highest(below(others, card))), lowest(above(others, card)))


@compilable
def shortfall(table: Table, hand: Cards) -> int:
    """The tricks needed beyond those that this hand's trumps must take, by height or length."""
    by_length = count(hand & TRUMPS) - count(unseen(table, hand, TRUMPS))
    return need(table, table.seat) - max(count(masters(table, hand, TRUMPS)), by_length)


@compilable
def best_offer(
    judge: Callable[[Table, Cards, Cards], Offer], table: Table, hand: Cards, cards: Cards
) -> Cards:
    """Ask `judge` for an offer from each suit among `cards`, and take the best."""
    best, best_merit = 0, -1e9
    while cards:
        suit = suit_of(lowest(cards))
        cards &= ~suit
        card, merit = judge(table, hand, suit)
        if merit > best_merit:
            best, best_merit = card, merit
    return best
