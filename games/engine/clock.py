"""When the server next has to act, as a function of the state. Times are in milliseconds."""

from typing import Literal, NamedTuple, get_args

from games.engine.facts import By
from games.engine.settings import Pace
from games.engine.state import State

PAUSES: dict[Pace, int] = {"normal": 1000, "fast": 300, "instant": 0}
#: A timeout needs the service to have been up for this much of the end of its clock.
FAIR_MILLIS = 10_000

#: Why the server gives a game up.
Ending = Literal["no_partner", "no_show", "idle"]
_ENDINGS = get_args(Ending)


class Due(NamedTuple):
    """At `at`, the server moves for the seat on turn, or abandons the game."""

    at: int
    what: By | Ending

    @property
    def is_move(self) -> bool:
        return self.what not in _ENDINGS

    @property
    def at_bots_pace(self) -> bool:
        """A move that waits for nobody."""
        return self.what in ("bot", "away")


class Wait(NamedTuple):
    """If nobody comes for `millis` after `since`, the game may be abandoned."""

    since: int
    millis: int
    what: Ending

    @property
    def due(self) -> Due:
        return Due(self.since + self.millis, self.what)


def next_due(state: State) -> Due | None:
    """None once the game is over. Until then something is always due, so no table lingers.

    The server's own move goes before an ending, which an outage may put off.
    """
    if state.over:
        return None
    if state.to_move is None or state.paused:
        return wait_for_people(state).due
    by = state.stand_in(state.to_move)
    if by == "timeout":
        at = turn_deadline(state)
    else:
        at = state.turn_started_at + PAUSES[state.settings.pace]
    return wait_for_people(state).due if at is None else Due(at, by)


def wait_for_people(state: State) -> Wait:
    """For a game that is not over."""
    policy, settings = state.policy, state.settings
    if state.to_move is None and settings.ready_seconds:
        return Wait(state.created_at, settings.ready_seconds * 1000, "no_show")
    if state.to_move is None:
        for_invites = (settings.invite_seconds or 0) * 1000
        return Wait(state.created_at, policy.wait_for_company + for_invites, "no_partner")
    if state.paused and (settings.queued or settings.rated):
        return Wait(state.turn_started_at, policy.wait_when_strangers_pause, "idle")
    millis = policy.wait_on_a_shared_deal if state.terms.shared_deal else policy.wait_for_a_move
    return Wait(state.person_moved_at, millis, "idle")


def turn_deadline(state: State) -> int | None:
    """When the clock runs out, if it is running for a person."""
    seat, seconds = state.to_move, state.settings.turn_seconds
    if seat is None or seconds is None or state.stand_in(seat) != "timeout":
        return None
    return state.turn_started_at + seconds * 1000
