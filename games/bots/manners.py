"""Moves that no bot makes, whatever its arithmetic says, because a partner would wince."""

from games.engine.cards import JOKERS
from games.engine.rules import TRICKS_PER_HAND
from games.engine.seats import left_of, partner_of, team_of
from games.engine.view import SeatView

#: The deficit from which Blind Nil is worth a thought.
FAR_BEHIND = 200


def may_bid_nil(view: SeatView) -> bool:
    """Not after the partner's nil, and not with a joker or the top trump."""
    partner = view.bids.get(partner_of(view.seat))
    if partner is not None and partner.nil:
        return False
    return {*JOKERS, view.rules.deck.trumps[0]}.isdisjoint(view.cards or ())


def may_bid_blind(view: SeatView) -> bool:
    deficit = view.scores[team_of(left_of(view.seat))] - view.scores[team_of(view.seat)]
    return deficit >= FAR_BEHIND and may_bid_nil(view)


def highest_sensible_bid(view: SeatView) -> int:
    """The bid that takes the contract to 13, or 1 if the partner has left no room."""
    partner = view.bids.get(partner_of(view.seat))
    return max(1, TRICKS_PER_HAND - (partner.tricks if partner else 0))
