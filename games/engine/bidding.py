"""What a seat may bid."""

from collections.abc import Sequence

from games.engine.cards import SPADES, Card
from games.engine.rules import TRICKS_PER_HAND, Bid, Rules
from games.engine.seats import TEAMS, Seat, partner_of, team_of
from games.engine.state import State

#: In Suicide, the least that the partner of the nil may bid.
SUICIDE_MINIMUM = 4


def legal_bids(state: State, seat: Seat) -> tuple[int, ...]:
    """The tricks that `seat` may bid, ascending, with 0 for Nil. Empty unless it is to bid."""
    if state.phase != "bidding" or state.to_move != seat:
        return ()
    hand = state.dealt
    return allowed_bids(state.rules, hand.cards[seat], hand.bids.get(partner_of(seat)))


def allowed_bids(rules: Rules, cards: Sequence[Card], partner: Bid | None) -> tuple[int, ...]:
    """The cards matter only in Whiz and Mirror, which are always dealt face up."""
    if rules.bids_count_spades:
        spades = len(rules.deck.of_suit(cards, SPADES))
        return (0, spades) if rules.bidding == "whiz" and spades else (spades,)
    if rules.bidding == "suicide":
        contract = tuple(range(SUICIDE_MINIMUM, TRICKS_PER_HAND + 1))
        if partner is None:
            return (0, *contract)
        return contract if partner.nil else (0,)
    least = 0 if partner is None else max(0, rules.min_contract - partner.tricks)
    return tuple(range(least, TRICKS_PER_HAND + 1))


def list_bids(bids: Sequence[int]) -> str:
    """Allowed bids in words, such as "Nil or 4 to 13"."""
    numbers = [str(each) for each in bids if each]
    span = [f"{numbers[0]} to {numbers[-1]}"] if len(numbers) > 1 else numbers
    return " or ".join(["Nil"] * (0 in bids) + span)


def is_dealt_face_down(state: State, seat: Seat) -> bool:
    """Whether Blind Nil is open to `seat` at the present score."""
    rules, scores, ours = state.rules, state.scores, team_of(seat)
    behind = next(scores[team] for team in TEAMS if team != ours) - scores[ours]
    return rules.blind_nil and (not rules.blind_nil_behind or behind >= rules.blind_nil_behind)


def why_no_blind_nil(state: State, seat: Seat) -> str:
    """Why `seat` cannot bid Blind Nil in this hand, or nothing if it can."""
    rules, hand = state.rules, state.dealt
    if not rules.blind_nil:
        return "This table plays without Blind Nil."
    if not is_dealt_face_down(state, seat):
        return f"Blind Nil is only for a team that is {rules.blind_nil_behind} or more behind."
    if seat in hand.seen:
        return "You have looked at your cards this hand."
    if 0 not in allowed_bids(rules, (), hand.bids.get(partner_of(seat))):
        return f"Your team must bid at least {rules.min_contract}, so you cannot bid Nil."
    return ""
