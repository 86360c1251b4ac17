"""Ranking a league's pairs by its matches. Nothing here touches the database."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from uuid import UUID

from games.features.leagues.models import Decision, Format, Match


@dataclass
class Line:
    """One pair's standing."""

    pair: UUID
    rank: int = 0
    wins: int = 0
    losses: int = 0
    opponents_wins: int = 0
    point_difference: int = 0
    #: The round, in a knockout. Its winner reaches the one after the final.
    reached: int = 0
    had_a_bye: bool = False
    opponents: list[UUID] = field(default_factory=list)


def standings(format: str, seeded: Sequence[UUID], matches: Iterable[Match]) -> list[Line]:
    """Best first. Equals share a rank, and are listed in the order of their seeds."""
    lines = {pair: Line(pair) for pair in seeded}
    for match in matches:
        for pair in match.pair_ids:
            _count(lines[pair], match, bye_wins=format == Format.SWISS)
    for line in lines.values():
        line.opponents_wins = sum(lines[each].wins for each in line.opponents)

    def merit(line: Line) -> tuple[int, ...]:
        if format == Format.KNOCKOUT:
            return (line.reached,)
        return line.wins, line.opponents_wins * (format == Format.SWISS), line.point_difference

    ranked = sorted(lines.values(), key=merit, reverse=True)
    ranks: dict[tuple[int, ...], int] = {}
    for place, line in enumerate(ranked, 1):
        line.rank = ranks.setdefault(merit(line), place)
    return ranked


def _count(line: Line, match: Match, *, bye_wins: bool) -> None:
    won = match.winner_id == line.pair
    line.reached = max(line.reached, match.round + won)
    if match.decided_by == Decision.BYE:
        line.had_a_bye = True
        line.wins += bye_wins
    elif match.decided_by:
        line.wins += won
        line.losses += not won
        line.opponents += (each for each in match.pair_ids if each != line.pair)
        line.point_difference += match.margin * (1 if line.pair == match.north_south_id else -1)
