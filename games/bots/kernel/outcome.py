"""What a finished hand is worth to a team: in points, and toward winning the game."""

from math import exp, sqrt

from games.bots.kernel import compilable
from games.bots.kernel.reading import bid_nil, contract, need, nil_stake, on_nil
from games.bots.kernel.table import Game, Table, partner_of, tally
from games.engine.scoring import POINTS_PER_TRICK

#: A team's score and bags.
Standing = tuple[int, int]

#: A typical hand's gain for the leading team, and the spread of its margin over the other.
POINTS_PER_HAND = 60
SWING_PER_HAND = 47
#: Winning is worth this many points, so that early in a game a unit of worth is about a point.
WIN = 700
#: Points still count a little for themselves, or a game as good as decided would be played anyhow.
PRIDE = 0.15


@compilable
def standing_after(table: Table, team: int) -> Standing:
    game, short = table.game, need(table, team)
    points = POINTS_PER_TRICK * contract(table, team) * (-1 if short > 0 else 1)
    new_bags = max(0, -short)
    for seat in (team, partner_of(team)):
        if bid_nil(table, seat):
            points += nil_stake(table, seat) * (1 if on_nil(table, seat) else -1)
            new_bags += tally(table.won, seat)
    penalties, bags = divmod(game.bags[team] + new_bags, game.bag_limit)
    return game.scores[team] + points + new_bags - game.bag_penalty * penalties, bags


@compilable
def lead_in_points(game: Game, ours: Standing, theirs: Standing) -> float:
    """The difference in score, with each bag charged its share of the penalty to come."""
    return ours[0] - theirs[0] - (ours[1] - theirs[1]) * game.bag_penalty / game.bag_limit


@compilable
def win_chance(game: Game, ours: Standing, theirs: Standing) -> float:
    """A lead counts for more, and a few bags for less, the fewer hands there are to come."""
    lead, to_go = ours[0] - theirs[0], game.target - max(ours[0], theirs[0])
    if to_go <= 0 and lead != 0:
        return 1.0 if lead > 0 else 0.0
    hands = 1 + max(0, to_go) / POINTS_PER_HAND
    outlook = lead - _bag_threat(game, ours[1], hands) + _bag_threat(game, theirs[1], hands)
    odds = min(30.0, max(-30.0, outlook / (SWING_PER_HAND * sqrt(hands))))
    return 1 / (1 + exp(-odds))


@compilable
def _bag_threat(game: Game, bags: int, hands: float) -> float:
    """The penalty that `bags` should cost: their full share in a long game, less in a short one."""
    share = bags / game.bag_limit
    haste = min(1.0, 1.5 / hands)
    return 1.25 * game.bag_penalty * (haste * share**4 + (1 - haste) * share)


@compilable
def worth(game: Game, ours: Standing, theirs: Standing) -> float:
    return WIN * win_chance(game, ours, theirs) + PRIDE * lead_in_points(game, ours, theirs)
