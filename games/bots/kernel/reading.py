"""What the seat on turn can work out from the scene and its own hand."""

from collections.abc import Callable

from games.bots.kernel import compilable
from games.bots.kernel.bits import TRUMPS, Cards, above, below, count, highest, lowest, suit_of
from games.bots.kernel.scene import SEAT_COUNT, Scene, left_of, partner_of, tally, void_mark
from games.bots.kernel.setup import points_if_made, wins
from games.engine.scoring import BLIND_NIL_FACTOR

#: The card that a suit puts forward, and its merit beside those of the other suits.
Offer = tuple[Cards, float]


@compilable
def bid_nil(scene: Scene, seat: int) -> bool:
    return tally(scene.auction.bids, seat) == 0


@compilable
def on_nil(scene: Scene, seat: int) -> bool:
    """Whether `seat` bid nil and has not yet taken a trick."""
    return tally(scene.auction.bids | scene.won, seat) == 0


@compilable
def plays_for_contract(scene: Scene, seat: int) -> bool:
    """Whether a trick of `seat`'s would count toward the contract, and break no nil."""
    return not bid_nil(scene, seat) or (scene.setup.nil_tricks_help and not on_nil(scene, seat))


@compilable
def nil_stake(scene: Scene, seat: int) -> int:
    if not bid_nil(scene, seat):
        return 0
    return scene.setup.nil_points * (BLIND_NIL_FACTOR if tally(scene.auction.blind, seat) else 1)


@compilable
def contract(scene: Scene, seat: int) -> int:
    return tally(scene.auction.bids, seat) + tally(scene.auction.bids, partner_of(seat))


@compilable
def need(scene: Scene, seat: int) -> int:
    """The tricks that `seat`'s team still needs; below zero once it has overtricks."""
    return own_need(scene, seat) + own_need(scene, partner_of(seat))


@compilable
def own_need(scene: Scene, seat: int) -> int:
    bid = tally(scene.auction.bids, seat)
    return bid - tally(scene.won, seat) if bid or scene.setup.nil_tricks_help else 0


@compilable
def tricks_left(scene: Scene) -> int:
    """The one in progress included."""
    return (count(scene.out) + SEAT_COUNT - 1) >> 2


@compilable
def contract_open(scene: Scene, seat: int) -> bool:
    """Whether the contract of `seat`'s team is neither made nor lost."""
    return 0 < need(scene, seat) <= tricks_left(scene)


@compilable
def spare_tricks(scene: Scene) -> int:
    """The tricks that will be bags for somebody if every open contract is made."""
    ours, theirs = need(scene, scene.seat), need(scene, left_of(scene.seat))
    left = tricks_left(scene)
    return left - (ours if 0 < ours <= left else 0) - (theirs if 0 < theirs <= left else 0)


@compilable
def contract_wins_game(scene: Scene) -> bool:
    """Whether making the contract wins the game, bags aside, even if the opponents make theirs."""
    ours, theirs = score_if_made(scene, scene.seat), score_if_made(scene, left_of(scene.seat))
    return wins(scene.setup, ours, theirs)


@compilable
def score_if_made(scene: Scene, seat: int) -> int:
    """The score of `seat`'s team if it makes its contract and any nil still alive, bags aside."""
    score = scene.setup.scores[seat & 1] + points_if_made(scene.setup, contract(scene, seat))
    for bidder in (seat, partner_of(seat)):
        score += nil_stake(scene, bidder) * (1 if on_nil(scene, bidder) else -1)
    return score


@compilable
def is_last(scene: Scene) -> bool:
    return scene.trick.size == SEAT_COUNT - 1


@compilable
def yet_to_play(scene: Scene, seat: int) -> bool:
    return scene.trick.size + ((seat - scene.seat) & 3) < SEAT_COUNT


@compilable
def partner_holds(scene: Scene) -> bool:
    """Whether the partner's card holds a trick in progress."""
    return scene.trick.holder == partner_of(scene.seat)


@compilable
def unseen(scene: Scene, hand: Cards, suit: Cards) -> Cards:
    return scene.out & ~hand & suit


@compilable
def partners_cards(scene: Scene, hand: Cards) -> Cards:
    """The cards that the partner is known to hold, since they were passed."""
    first, second = scene.auction.exchanged
    return (second if scene.seat & 1 else first) & scene.out & ~hand


@compilable
def masters(scene: Scene, hand: Cards, suit: Cards) -> Cards:
    """The cards of `hand` in `suit` that no unseen card of the suit outranks."""
    return above(hand & suit, highest(unseen(scene, hand, suit)))


@compilable
def may_hold(scene: Scene, hand: Cards, seat: int, suit: Cards) -> bool:
    return unseen(scene, hand, suit) != 0 and not scene.voids & void_mark(seat, suit)


@compilable
def will_ruff(scene: Scene, hand: Cards, seat: int, suit: Cards) -> bool:
    """Whether `seat` is known to be out of `suit`, and not known to be out of trumps."""
    return not may_hold(scene, hand, seat, suit) and may_hold(scene, hand, seat, TRUMPS)


@compilable
def stands_up(scene: Scene, hand: Cards, card: Cards) -> bool:
    """Whether `card`, holding a trick that has been led, can lose only to an unforeseen ruff."""
    if is_last(scene):
        return True
    # Of the seats to come, only the next is an opponent.
    rival, suit = left_of(scene.seat), suit_of(card)
    if will_ruff(scene, hand, rival, scene.trick.led):
        return card > unseen(scene, hand, TRUMPS) & ~partners_cards(scene, hand)
    if suit != scene.trick.led or not may_hold(scene, hand, rival, suit):
        return True
    return card > unseen(scene, hand, suit) & ~partners_cards(scene, hand)


@compilable
def height(scene: Scene, hand: Cards, card: Cards) -> float:
    """The share of its suit's unseen cards that `card` beats: 1 for a master."""
    others = unseen(scene, hand, suit_of(card))
    return count(below(others, card)) / count(others) if others else 1


@compilable
def equals(scene: Scene, hand: Cards, card: Cards) -> Cards:
    """`card` and its neighbours in `hand` that no card still in play separates from it."""
    suit = suit_of(card)
    others = unseen(scene, hand, suit) | scene.trick.top & suit
    return below(above(hand & suit, highest(below(others, card))), lowest(above(others, card)))


@compilable
def shortfall(scene: Scene, hand: Cards) -> int:
    """The tricks needed beyond those that this hand's trumps must take, by height or length."""
    by_length = count(hand & TRUMPS) - count(unseen(scene, hand, TRUMPS))
    return need(scene, scene.seat) - max(count(masters(scene, hand, TRUMPS)), by_length)


@compilable
def best_offer(
    judge: Callable[[Scene, Cards, Cards], Offer], scene: Scene, hand: Cards, cards: Cards
) -> Cards:
    """Ask `judge` for an offer from each suit among `cards`, and take the best."""
    best, best_merit = 0, -1e9
    while cards:
        suit = suit_of(lowest(cards))
        cards &= ~suit
        card, merit = judge(scene, hand, suit)
        if merit > best_merit:
            best, best_merit = card, merit
    return best
