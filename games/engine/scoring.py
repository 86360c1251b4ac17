"""What a hand is worth, and when the game is won."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from games.engine.rules import Bid, Rules
from games.engine.seats import Team

POINTS_PER_TRICK = 10
#: Blind Nil wins or loses this many times what Nil does.
BLIND_NIL_FACTOR = 2
#: For `ten_for_200`.
BIG_CONTRACT, BIG_CONTRACT_POINTS = 10, 200

FinishReason = Literal["target_reached", "losing_score", "max_hands", "forfeit", "conceded"]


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
    contract, taken = sum(bid.tricks for bid in bids), contract_tricks(rules, bids, tricks)
    nil_points = sum(
        nil_stake(rules, bid) * (-1 if won else 1)
        for bid, won in zip(bids, tricks, strict=True)
        if bid.nil
    )
    contract_points = -POINTS_PER_TRICK * contract
    if taken >= contract:
        big = rules.ten_for_200 and contract >= BIG_CONTRACT
        contract_points = BIG_CONTRACT_POINTS if big else -contract_points
    new_bags = sum(tricks) - taken + max(0, taken - contract)
    penalties, bags_after = divmod(bags + new_bags, rules.bag_limit)
    penalty = -rules.bag_penalty * penalties
    points = contract_points + nil_points + new_bags + penalty
    return TeamScore(
        contract_points, nil_points, new_bags, penalty, points, score + points, bags_after
    )


def nil_stake(rules: Rules, bid: Bid) -> int:
    return rules.nil_points * (BLIND_NIL_FACTOR if bid.blind else 1)


def contract_tricks(rules: Rules, bids: Sequence[Bid], tricks: Sequence[int]) -> int:
    """Those of a team's tricks that count toward its contract."""
    pairs = zip(bids, tricks, strict=True)
    return sum(won for bid, won in pairs if rules.nil_tricks_help or not bid.nil)


def leader(scores: Mapping[Team, int]) -> Team | None:
    low, high = sorted(scores.values())
    return None if low == high else max(scores, key=scores.__getitem__)


def ending(
    rules: Rules, scores: Mapping[Team, int], hands_scored: int
) -> tuple[Team, FinishReason] | None:
    """The winner and why the game is over, if it is. A tie always plays on."""
    low, high = sorted(scores.values())
    winner = leader(scores)
    if winner is None:
        return None
    if high >= rules.target_score:
        return winner, "target_reached"
    if rules.losing_score is not None and low <= rules.losing_score:
        return winner, "losing_score"
    if rules.max_hands is not None and hands_scored >= rules.max_hands:
        return winner, "max_hands"
    return None
