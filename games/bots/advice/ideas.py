"""The idea behind a move: a fact at the table that its player can check, and use again."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from games.bots.advice.differences import Code
from games.bots.encoding import Choice, Position
from games.bots.kernel.bits import SIDE_SUITS, SUITS, TRUMPS, Cards, above, count, highest, suit_of
from games.bots.kernel.reading import (
    contract_open,
    is_last,
    masters,
    may_hold,
    need,
    on_nil,
    partner_holds,
    unseen,
    yet_to_play,
)
from games.bots.kernel.scene import left_of, partner_of, right_of, void_mark, winners
from games.bots.players.manners import HIGH_RANKS, deficit
from games.engine.cards import SUIT_NAMES, Card
from games.engine.seats import SEATS, Seat

IdeaCode = Literal[
    "void",
    "holds_trick",
    "yet_to_play",
    "sheds_high",
    "keeps_low",
    "keeps_top",
    "higher_out",
    "none_higher",
    "makes_void",
    "highest_kept",
    "we_need",
    "they_need",
    "bid_made",
    "they_made",
    "behind",
    "ahead",
]
_NILS = ("own_nil", "partner_nil", "break_nil")


class Idea(NamedTuple):
    code: IdeaCode
    seat: Seat | None = None
    suit: str | None = None  # by name
    card: Card | None = None
    number: int | None = None


def idea_of(
    position: Position, move: Choice | None, other: Choice | None, stake: Code, nil: Seat | None
) -> Idea | None:
    """The most telling fact that bears on `stake`. A bid's own idea is the hand that it counts."""
    if isinstance(move, tuple) and isinstance(other, tuple):
        ideas = _for_a_pass(position, position.code(move), position.code(other))
    elif isinstance(move, str) and isinstance(other, str):
        card, rival = position.code(move), position.code(other)
        if stake in _NILS:
            ideas = _for_a_nil(position, card, rival, stake, nil)
        elif stake in ("bags", "opponent_bags"):
            ideas = _for_bags(position, card, rival, stake)
        else:
            ideas = _for_tricks(position, card, rival, stake)
    else:
        behind = deficit(position.view)
        is_gamble = behind and position.view.cards is None
        return Idea("behind" if behind > 0 else "ahead", number=abs(behind)) if is_gamble else None
    return next(ideas, None)


def _for_a_pass(position: Position, passed: Cards, other: Cards) -> Iterator[Idea]:
    kept, only_here = position.hand ^ passed, passed & ~other
    for suit in reversed(SUITS):
        if only_here & suit and not kept & suit:
            yield Idea("makes_void", suit=_suit_name(position, highest(passed & suit)))
        elif only_here & suit and on_nil(position.scene, position.scene.seat):
            yield Idea("highest_kept", card=position.name(highest(kept & suit)))


def _for_a_nil(
    position: Position, card: Cards, other: Cards, stake: Code, nil: Seat | None
) -> Iterator[Idea]:
    scene = position.scene
    if stake == "own_nil":
        if scene.trick.size and not winners(scene, card):
            if winners(scene, other):
                yield Idea("holds_trick", SEATS[scene.trick.holder])
            yield from _makes_void(position, card, other)
            yield from _sheds_high(position, card)
            yield from _keeps(position, card, other, high=False)
        yield from _higher_out(position, card)
        return
    bidder = SEATS.index(nil) if nil else partner_of(scene.seat)
    if not scene.trick.size:
        if stake == "partner_nil":
            yield from _void(position, bidder, card)
        elif suit_of(card) != suit_of(other):
            yield from _void(position, bidder, other)
            yield from _void(position, partner_of(bidder), other)
    elif scene.trick.holder == bidder:
        yield Idea("holds_trick", SEATS[bidder])
    elif not yet_to_play(scene, bidder) or scene.voids & void_mark(bidder, scene.trick.led):
        yield from _keeps(position, card, other, high=stake == "partner_nil")
        return
    if yet_to_play(scene, bidder) and scene.trick.holder != bidder:
        yield Idea("yet_to_play", SEATS[bidder])


def _for_bags(position: Position, card: Cards, other: Cards, stake: Code) -> Iterator[Idea]:
    scene, seat = position.scene, position.scene.seat
    if stake == "opponent_bags" and need(scene, left_of(seat)) <= 0:
        yield Idea("they_made")
    if need(scene, seat) <= 0:
        yield Idea("bid_made")
    if scene.trick.size and not winners(scene, card) and card > other:
        yield from _sheds_high(position, card)
    if contract_open(scene, seat):
        yield Idea("we_need", number=need(scene, seat))


def _for_tricks(position: Position, card: Cards, other: Cards, stake: Code) -> Iterator[Idea]:
    scene, hand, seat = position.scene, position.hand, position.scene.seat
    rivals = [
        rival
        for rival in (left_of(seat), right_of(seat))
        if yet_to_play(scene, rival) and may_hold(scene, hand, rival, TRUMPS)
    ]
    if not scene.trick.size:
        if suit_of(card) != suit_of(other) and not other & TRUMPS:
            for rival in rivals:
                yield from _void(position, rival, other)
        if card & TRUMPS and card > unseen(scene, hand, TRUMPS):
            yield Idea("none_higher")
    elif not winners(scene, card):
        if partner_holds(scene):
            yield Idea("holds_trick", SEATS[partner_of(seat)])
        for rival in rivals if winners(scene, other) else ():
            yield from _void(position, rival, highest(scene.trick.led & scene.setup.deck))
        yield from _makes_void(position, card, other) if hand & TRUMPS else ()
        yield from _keeps(position, card, other, high=True)
    elif not is_last(scene) and card > unseen(scene, hand, suit_of(card)):
        yield Idea("none_higher")
    if stake == "set_opponents" and contract_open(scene, left_of(seat)):
        yield Idea("they_need", number=need(scene, left_of(seat)))
    if contract_open(scene, seat):
        yield Idea("we_need", number=need(scene, seat))


def _void(position: Position, seat: int, card: Cards) -> Iterator[Idea]:
    if position.scene.voids & void_mark(seat, suit_of(card)):
        yield Idea("void", SEATS[seat], _suit_name(position, card))


def _makes_void(position: Position, card: Cards, other: Cards) -> Iterator[Idea]:
    suit = suit_of(card)
    if suit in SIDE_SUITS and position.hand & suit == card and not other & suit:
        yield Idea("makes_void", suit=_suit_name(position, card))


def _sheds_high(position: Position, card: Cards) -> Iterator[Idea]:
    others = unseen(position.scene, position.hand, suit_of(card))
    if count(above(others, card)) <= min(HIGH_RANKS, count(others) // 2):
        yield Idea("sheds_high")


def _higher_out(position: Position, card: Cards) -> Iterator[Idea]:
    if higher := count(above(unseen(position.scene, position.hand, suit_of(card)), card)):
        yield Idea("higher_out", suit=_suit_name(position, card), number=higher)


def _keeps(position: Position, card: Cards, other: Cards, *, high: bool) -> Iterator[Idea]:
    """`other`, for later."""
    if high and other & masters(position.scene, position.hand, suit_of(other)):
        yield Idea("keeps_top", card=position.name(other))
    elif not high and other < card and suit_of(other) == suit_of(card):
        yield Idea("keeps_low", card=position.name(other))


def _suit_name(position: Position, card: Cards) -> str:
    return SUIT_NAMES[position.view.rules.deck.suit[position.name(card)]]
