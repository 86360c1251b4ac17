"""The exchange of cards after a nil."""

from collections.abc import Mapping
from typing import NamedTuple

from games.engine.cards import Card
from games.engine.rules import Bid, Rules
from games.engine.seats import Seat, partner_of


class PassDue(NamedTuple):
    """`seat` is to hand its partner this many cards."""

    seat: Seat
    size: int


class Pass(NamedTuple):
    """`seat` has handed its partner these cards."""

    seat: Seat
    cards: tuple[Card, ...]


def pass_size(rules: Rules, bid: Bid) -> int:
    """How many cards a lone nil of this kind exchanges."""
    if not bid.nil:
        return 0
    return rules.blind_nil_pass if bid.blind else rules.nil_pass


def passes_due(rules: Rules, bids: Mapping[Seat, Bid]) -> tuple[PassDue, ...]:
    """Every pass of the hand, in order. `bids` are all four, in the order that they were made."""
    return tuple(
        PassDue(passer, size)
        for seat, bid in bids.items()
        if (size := pass_size(rules, bid)) and not bids[partner_of(seat)].nil
        for passer in (seat, partner_of(seat))
    )
