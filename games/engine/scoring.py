"""What a hand is worth, and when the game is won."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from games.engine.rules import Bid, Rules
from games.engine.seats import Team

POINTS_PER_TRICK = 10
#: Blind Nil wins or loses this many times what Nil does.
BLIND_NIL_FACTOR = 2


class TeamScore(Struct, frozen=True):
    """One team's half of a scoresheet row. `score` and `bags` are its totals afterwards."""

    contract_points: int
    nil_points: int
    bag_points: int
    bag_penalty: Annotated[int, Meta(description="0 or less.")]
    points: Annotated[int, Meta(description="The sum of the four parts.")]
    score: Annotated[int, Meta(description="After this hand.")]
    bags: Annotated[int, Meta(description="After this hand.")]


def score_team(
    rules: Rules, bids: Sequence[Bid], tricks: Sequence[int], *, score: int, bags: int
) -> TeamScore:
    """Score two partners' bids and tricks on top of the team's `score` and `bags` so far."""
    contract = taken = nil_points = new_bags = 0
    for bid, won in zip(bids, tricks, strict=True):
        if bid.nil:
            stake = rules.nil_points * (BLIND_NIL_FACTOR if bid.blind else 1)
            nil_points += -stake if won else stake
            new_bags += won
        else:
            contract += bid.tricks
            taken += won

    contract_points = POINTS_PER_TRICK * (contract if taken >= contract else -contract)
    new_bags += max(0, taken - contract)
    penalties, bags_after = divmod(bags + new_bags, rules.bag_limit)
    penalty = -rules.bag_penalty * penalties
    points = contract_points + nil_points + new_bags + penalty
    return TeamScore(
        contract_points, nil_points, new_bags, penalty, points, score + points, bags_after
    )


def game_winner(scores: Mapping[Team, int], target: int) -> Team | None:
    leader = max(scores, key=scores.__getitem__)
    if scores[leader] < target or len(set(scores.values())) == 1:
        return None
    return leader
