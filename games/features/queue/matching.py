"""Who plays with whom, and where they sit. It reads no database and no clock."""

from collections.abc import Iterator, Mapping, Sequence, Set
from heapq import nsmallest
from itertools import combinations, islice
from math import inf
from typing import NamedTuple
from uuid import UUID

from games.engine.seats import Seat

#: The gap in rating that a table may span: at once, for each second of waiting, and until when.
FIRST_GAP, GAP_A_SECOND, ANYONE_AFTER_SECONDS = 200, 10, 60
#: How many others are tried as company for one party, which bounds the search among blocks.
MOST_TRIED = 12
_PARTNERS_FIRST: tuple[Seat, ...] = ("south", "north", "west", "east")

#: Each player with those whom they block or are blocked by.
Apart = Mapping[UUID, Set[UUID]]


class Candidate(NamedTuple):
    ticket: int
    player: UUID
    rating: int


class Party(NamedTuple):
    """One player, or two who named each other."""

    candidates: tuple[Candidate, ...]
    waited: float  # seconds

    @property
    def rating(self) -> float:
        return sum(each.rating for each in self.candidates) / len(self.candidates)


def allowed_gap(waited: float) -> float:
    return inf if waited >= ANYONE_AFTER_SECONDS else FIRST_GAP + GAP_A_SECOND * max(waited, 0)


def groups(
    parties: Sequence[Party], apart: Apart, *, rated: bool, patience: float
) -> Iterator[list[Party]]:
    """The tables that one queue makes. `parties` are oldest first, and none is in two groups.

    A group has four players, unless it is unrated and its first party has waited `patience`.
    """
    waiting = dict.fromkeys(party for party in parties if _get_on([party], apart))
    while waiting:
        oldest = next(iter(waiting))
        del waiting[oldest]
        gap = allowed_gap(oldest.waited) if rated else inf
        group = _fullest(oldest, _company(oldest, list(waiting), apart, rated), apart, gap)
        if _size(group) == 4 or (not rated and oldest.waited >= patience):
            for party in group[1:]:
                del waiting[party]
            yield group


def seating(group: Sequence[Party]) -> dict[Seat, Candidate]:
    """A pair are partners. Four single players make the two teams that are closest in rating."""
    pairs_first = sorted(group, key=lambda party: -len(party.candidates))
    candidates = [each for party in pairs_first for each in party.candidates]
    if len(group) == 4:
        first, *others = candidates
        total = sum(each.rating for each in candidates)
        partner = min(others, key=lambda each: abs(2 * (first.rating + each.rating) - total))
        candidates = [first, partner, *(each for each in others if each != partner)]
    return dict(zip(_PARTNERS_FIRST, candidates, strict=False))


def _company(oldest: Party, others: Sequence[Party], apart: Apart, rated: bool) -> list[Party]:
    """The nearest in rating, or else the next in line."""
    welcome = (party for party in others if _get_on([oldest, party], apart))
    if not rated:
        return list(islice(welcome, MOST_TRIED))
    rating = oldest.rating
    return nsmallest(MOST_TRIED, welcome, key=lambda party: abs(party.rating - rating))


def _fullest(oldest: Party, company: Sequence[Party], apart: Apart, gap: float) -> list[Party]:
    """Of those as full, the one that comes first in `company`."""
    best = [oldest]
    places = range(len(company))
    for chosen in sorted(each for count in (1, 2, 3) for each in combinations(places, count)):
        group = [oldest, *(company[place] for place in chosen)]
        if _size(best) < _size(group) <= 4 and _spread(group) <= gap and _get_on(group, apart):
            best = group
            if _size(best) == 4:
                break
    return best


def _size(group: Sequence[Party]) -> int:
    return sum(len(party.candidates) for party in group)


def _spread(group: Sequence[Party]) -> float:
    ratings = [party.rating for party in group]
    return max(ratings) - min(ratings)


def _get_on(group: Sequence[Party], apart: Apart) -> bool:
    players = [each.player for party in group for each in party.candidates]
    return all(apart[player].isdisjoint(players) for player in players if player in apart)
