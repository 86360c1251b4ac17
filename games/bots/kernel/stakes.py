"""What each part of a hand is worth at this score, once the bids are in.

A contract is worth its points early in a game, far more when it would end it, and nothing when the
opponents' would win anyway. The policy is told these stakes, and so plays to the score.
"""

from math import log2

from games.bots.kernel import compilable, outlined
from games.bots.kernel.outcome import Totals, worth, worth_of_a_point
from games.bots.kernel.reading import contract, nil_stake, on_nil, score_if_made
from games.bots.kernel.scene import SEAT_COUNT, Scene, partner_of
from games.bots.kernel.setup import points_if_made
from games.engine.scoring import POINTS_PER_TRICK

#: A team's stakes as levels from 0 to 7: its contract, a bag, and its nil.
Levels = tuple[int, int, int]
LEVELS = 8
#: In points: the stakes that are just above level 0. Each level is about 1.6 times the one before.
LEAST_CONTRACT, LEAST_BAG, LEAST_NIL = 20.0, 1.5, 30.0
#: A bag is priced as the mean of this many, since it is seldom the first that brings the penalty.
BAGS_PRICED = 3


@compilable
def stakes_key(scene: Scene) -> int:
    """Within one hand, scenes with the same key have the same stakes."""
    key = scene.auction.bids << 16 | scene.auction.blind
    for seat in range(SEAT_COUNT):
        key = 2 * key + on_nil(scene, seat)
    return key


@outlined
def stakes_of(scene: Scene, team: int) -> Levels:
    """What the team loses by each mishap, if all else goes as it was bid."""
    setup, tricks = scene.setup, contract(scene, team)
    made, theirs = _with_bags(scene, team, 0), _with_bags(scene, 1 - team, 0)
    hoped, point = worth(setup, made, theirs), worth_of_a_point(setup)
    fall = points_if_made(setup, tricks) + POINTS_PER_TRICK * tricks
    if_set = worth(setup, (made[0] - fall, made[1]), theirs)
    if_bags = worth(setup, _with_bags(scene, team, BAGS_PRICED), theirs)
    nil = max(_live_nil(scene, team), _live_nil(scene, partner_of(team)))
    if_broken = worth(setup, (made[0] - 2 * nil, made[1]), theirs)
    return (
        _level((hoped - if_set) / point, LEAST_CONTRACT),
        _level((hoped - if_bags) / point / BAGS_PRICED, LEAST_BAG),
        _level((hoped - if_broken) / point, LEAST_NIL),
    )


@compilable
def _with_bags(scene: Scene, team: int, bags: int) -> Totals:
    setup = scene.setup
    penalties, left = divmod(setup.bags[team] + bags, setup.bag_limit)
    return score_if_made(scene, team) + bags - setup.bag_penalty * penalties, left


@compilable
def _live_nil(scene: Scene, seat: int) -> int:
    return nil_stake(scene, seat) * on_nil(scene, seat)


@compilable
def _level(points: float, least: float) -> int:
    return 0 if points < least else min(LEVELS - 1, 1 + int(1.5 * log2(points / least)))
