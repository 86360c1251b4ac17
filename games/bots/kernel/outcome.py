"""What a finished hand is worth to a team: in points, and toward winning the game."""

from math import exp, sqrt

from games.bots.kernel import compilable
from games.bots.kernel.reading import bid_nil, contract, need, nil_stake, on_nil
from games.bots.kernel.scene import Scene, partner_of, tally
from games.bots.kernel.setup import Setup, points_if_made, wins
from games.engine.scoring import POINTS_PER_TRICK

#: A team's score and bags.
Totals = tuple[int, int]

#: Fitted to self-play: a hand's gain for the leading team, and the spread of its margin.
POINTS_PER_HAND = 47
SWING_PER_HAND = 42
#: A team that is this near the target should reach it in one hand.
WITHIN_REACH = 33
#: Winning is worth this many points, so that early in a game a unit of worth is about a point.
WIN = 700
#: Points count a little for themselves, so that play stays sensible once the winner is certain.
POINTS_WEIGHT = 0.15
#: What a team scores in a good hand and in a bad one.
GOOD_HAND, BAD_HAND = 80, -30


@compilable
def totals_after(scene: Scene, team: int) -> Totals:
    setup, short = scene.setup, need(scene, team)
    tricks = contract(scene, team)
    points = -POINTS_PER_TRICK * tricks if short > 0 else points_if_made(setup, tricks)
    new_bags = bags_taken(scene, team)
    for seat in (team, partner_of(team)):
        if bid_nil(scene, seat):
            points += nil_stake(scene, seat) * (1 if on_nil(scene, seat) else -1)
    penalties, bags = divmod(setup.bags[team] + new_bags, setup.bag_limit)
    return setup.scores[team] + points + new_bags - setup.bag_penalty * penalties, bags


@compilable
def bags_taken(scene: Scene, team: int) -> int:
    bags = max(0, -need(scene, team))
    for seat in (team, partner_of(team)):
        if bid_nil(scene, seat) and not scene.setup.nil_tricks_help:
            bags += tally(scene.won, seat)
    return bags


@compilable
def lead_in_points(setup: Setup, ours: Totals, theirs: Totals) -> float:
    """The difference in score, with each bag charged its share of the penalty to come."""
    return ours[0] - theirs[0] - (ours[1] - theirs[1]) * setup.bag_penalty / setup.bag_limit


@compilable
def win_chance(setup: Setup, ours: Totals, theirs: Totals) -> float:
    """A lead counts for more, and a few bags for less, the fewer hands there are to come."""
    low, high = min(ours[0], theirs[0]), max(ours[0], theirs[0])
    if wins(setup, high, low):
        return 1.0 if ours[0] > theirs[0] else 0.0
    hands = hands_to_come(setup, low, high)
    one = ours[0] - _bag_threat(setup, ours[1], hands)
    other = theirs[0] - _bag_threat(setup, theirs[1], hands)
    odds = (one - other) / (SWING_PER_HAND * sqrt(hands_to_come(setup, one, other)))
    return 1 / (1 + exp(-min(30.0, max(-30.0, odds))))


@compilable
def hands_to_come(setup: Setup, one: float, other: float) -> float:
    """About how many, from these scores. It is at least 1."""
    # Scores tend to rise, so a team takes longer to fall a given distance.
    to_win = setup.target - WITHIN_REACH - max(one, other)
    to_go = min(to_win, 2 * (min(one, other) - setup.losing_score))
    return min(1 + max(0, to_go) / POINTS_PER_HAND, max(1, setup.hands_left))


@compilable
def _bag_threat(setup: Setup, bags: int, hands: float) -> float:
    """Their share of the penalty in a long game, and less in a short one. It is never more."""
    share = bags / setup.bag_limit
    haste = min(1.0, 1.35 / hands)
    return setup.bag_penalty * (haste * share**3 + (1 - haste) * share)


@compilable
def worth(setup: Setup, ours: Totals, theirs: Totals) -> float:
    return WIN * win_chance(setup, ours, theirs) + POINTS_WEIGHT * lead_in_points(
        setup, ours, theirs
    )


@compilable
def worth_of_a_point(setup: Setup) -> float:
    """In this hand: the most when the game hangs on it, and the least when that is all but won."""
    (first, second), (first_bags, second_bags) = setup.scores, setup.bags
    good = worth(setup, (first + GOOD_HAND, first_bags), (second + BAD_HAND, second_bags))
    bad = worth(setup, (first + BAD_HAND, first_bags), (second + GOOD_HAND, second_bags))
    return max(POINTS_WEIGHT, (good - bad) / (2 * (GOOD_HAND - BAD_HAND)))
