"""Who meets whom in a round. Nothing here touches the database, or is left to chance."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations
from uuid import UUID

from games.features.leagues.models import Format, Match
from games.features.leagues.standings import Line, standings

MOST_PAIRS = {Format.KNOCKOUT: 128, Format.ROUND_ROBIN: 32, Format.SWISS: 128}
#: Two pairs, of whom the first sits North-South, or one that has a bye.
Meeting = tuple[UUID, ...]


def usual_rounds(format: str, pairs: int) -> int:
    if format == Format.ROUND_ROBIN:
        return pairs - 1 + pairs % 2
    return (pairs - 1).bit_length()


def most_swiss_rounds(pairs: int) -> int:
    """Up to this many, a draw with no repeat always exists, by Dirac's theorem."""
    return (pairs + 1) // 2


def draw(
    format: str, seeded: Sequence[UUID], withdrawn: Collection[UUID], earlier: Sequence[Match]
) -> list[Meeting]:
    """The round after the `earlier` matches, which are all decided. Empty if there is no draw.

    Only Swiss leaves out a pair that has withdrawn. Elsewhere its opponents get their wins.
    """
    played = earlier[-1].round if earlier else 0
    if format == Format.SWISS:
        ranked = standings(format, seeded, earlier)
        return _swiss([line for line in ranked if line.pair not in withdrawn])
    if format == Format.ROUND_ROBIN:
        return _round_robin(seeded, played)
    line_up = [each.winner_id for each in earlier if each.round == played] or _bracket(seeded)
    return [_meeting(*line_up[place : place + 2]) for place in range(0, len(line_up), 2)]


def _meeting(*pairs: UUID | None) -> Meeting:
    return tuple(filter(None, pairs))


def _bracket(seeded: Sequence[UUID]) -> list[UUID | None]:
    """From the top down. Each round, the best seed left meets the worst, if the seeds all win."""
    order = [0]
    while len(order) < len(seeded):
        order = [each for seed in order for each in (seed, 2 * len(order) - 1 - seed)]
    return [seeded[seed] if seed < len(seeded) else None for seed in order]


def _round_robin(seeded: Sequence[UUID], played: int) -> list[Meeting]:
    """The circle method: one pair, or the bye, stays put, and the rest go round."""
    fixed, *circle = [None] * (len(seeded) % 2) + [*seeded]
    turned = [fixed, *circle[played:], *circle[:played]]
    meetings = [_meeting(turned[place], turned[-1 - place]) for place in range(len(turned) // 2)]
    return sorted(meetings, key=len, reverse=True)


def _swiss(ranked: Sequence[Line]) -> list[Meeting]:
    # Only a Swiss draw pays for the import.
    from rustworkx import PyGraph, max_weight_matching

    count, alike = len(ranked), Counter(line.wins for line in ranked)
    if count < 2:
        return []
    # Like records come before all else. Among them, the top half meets the bottom half.
    a_win_apart, fewest = count**3, ranked[-1].wins
    costs = {
        (high, low): a_win_apart * (one.wins - other.wins) ** 2
        + (low - high - alike[one.wins] // 2 * (one.wins == other.wins)) ** 2
        for (high, one), (low, other) in combinations(enumerate(ranked), 2)
        if other.pair not in one.opponents
    }
    if count % 2:  # the bye is one more opponent, who ranks last
        for place, line in enumerate(ranked):
            if not line.had_a_bye:
                below = (line.wins - fewest + 1) ** 2 * count + count - place
                costs[place, count] = a_win_apart * below // count
    dearest = max(costs.values(), default=0)
    graph: PyGraph[None, int] = PyGraph()
    graph.extend_from_weighted_edge_list(
        [(*ends, dearest + 1 - cost) for ends, cost in costs.items()]
    )
    matching = max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    if 2 * len(matching) < count:
        return []
    meetings = [
        tuple(ranked[place].pair for place in ends if place < count)
        for ends in sorted(map(sorted, matching))
    ]
    return sorted(meetings, key=len, reverse=True)
