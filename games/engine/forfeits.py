"""Who has given a rated game up.

A log holds its forfeits as events if its first event has `forfeit_after`. Those of version 1.1.0 do
not, so theirs are worked out, and must come out the same for ever.
"""

from games.engine.seats import Seat, partner_of
from games.engine.state import State

#: A fact about stored logs, and so never to be changed. The queue sets the figure for new games.
UNLOGGED_FORFEIT_AFTER = 14


def forfeiters(state: State) -> list[Seat]:
    """Those who have forfeited, in the order that they did."""
    return list(state.forfeits) if state.settings.forfeit_after else _worked_out(state)


def is_covered(state: State, seat: Seat) -> bool:
    """Whether the seat's partner has forfeited before it, in a game where that cannot cost it."""
    partner = partner_of(seat)
    first = next((each for each in state.forfeits if each in (seat, partner)), None)
    return first == partner and seat in state.settings.covered


def moves_to_forfeit(state: State, seat: Seat) -> int | None:
    """How many more moves made for this seat's player would be a forfeit, if any would."""
    if not state.settings.forfeit_after or state.over or seat in state.forfeits:
        return None
    return state.settings.forfeit_after - state.present[seat].moves_missed


def first_away(state: State) -> Seat | None:
    """Of those who are away now, the one who has been so for longest."""
    away = {seat: each.away_seq for seat, each in state.present.items() if each.away}
    return min(away, key=away.__getitem__, default=None)


def _worked_out(state: State) -> list[Seat]:
    when = {each.seat: each.gave_up_seq for each in state.sitters if each.gave_up_seq}
    if state.end_reason == "no_show":
        when |= {seat: state.version for seat, each in state.present.items() if each.moves_missed}
    elif state.end_reason == "idle" and (seat := first_away(state)):
        away_seq = state.present[seat].away_seq
        when[seat] = min(away_seq, when.get(seat, away_seq))
    return sorted(when, key=when.__getitem__)
