"""The table's rules and the score, as numbers, and what follows from them alone."""

from typing import NamedTuple

from games.bots.kernel import compilable
from games.bots.kernel.bits import Cards
from games.engine.scoring import BIG_CONTRACT, BIG_CONTRACT_POINTS, POINTS_PER_TRICK

FREE, WHIZ, MIRROR, SUICIDE = range(4)
BIDDINGS = {"free": FREE, "whiz": WHIZ, "mirror": MIRROR, "suicide": SUICIDE}
#: Further than any score or number of hands, for an ending that the table does not have.
NEVER = 10**9


class Setup(NamedTuple):
    """What stays the same throughout a hand. A rule has the name of its option."""

    deck: Cards
    jokers: Cards
    target: int
    losing_score: int
    bidding: int
    min_contract: int
    nil_points: int
    nil_pass: int
    blind_nil_pass: int
    nil_tricks_help: bool
    bag_limit: int
    bag_penalty: int
    ten_for_200: bool
    spades_any_time: bool
    must_trump: bool
    # The last three change from hand to hand.
    hands_left: int  # the most that may follow this one, ties aside
    scores: tuple[int, int]
    bags: tuple[int, int]


@compilable
def bids_count_trumps(setup: Setup) -> bool:
    return setup.bidding in (WHIZ, MIRROR)


@compilable
def points_if_made(setup: Setup, contract: int) -> int:
    if setup.ten_for_200 and contract >= BIG_CONTRACT:
        return BIG_CONTRACT_POINTS
    return POINTS_PER_TRICK * contract


@compilable
def wins(setup: Setup, ours: int, theirs: int) -> bool:
    """Whether these scores after the hand end the game in our favour."""
    over = ours >= setup.target or theirs <= setup.losing_score or setup.hands_left <= 0
    return over and ours > theirs
