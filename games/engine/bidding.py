"""What a seat may bid."""

from games.engine.rules import TRICKS_PER_HAND
from games.engine.seats import Seat
from games.engine.state import State


def legal_bids(state: State, seat: Seat) -> tuple[int, ...]:
    """The tricks that `seat` may bid, ascending, with 0 for Nil. Empty unless it is to bid."""
    if state.phase != "bidding" or state.to_move != seat:
        return ()
    return tuple(range(TRICKS_PER_HAND + 1))
