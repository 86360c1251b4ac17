"""The standings: worked out from the scores while a tournament is open, and stored at its close.

Each process keeps the scores of the tournaments that it has lately shown, and asks only for what
has changed since. So a page is always exact, and reads no more rows in a larger field. What it
keeps is dropped if the last change that it read is no longer in the database, as after a restore.
"""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.db.models import Q

from games.features.tournaments.models import Attempt, Entrant, Outcome, Tournament

if TYPE_CHECKING:
    from games.features.tournaments.matchpoints import Ranking

#: The columns of an Entrant that hold its standing.
COLUMNS = ("position", "rank", "played", "percent", "against_par")


class Scoreboard:
    """One tournament's scores, as far as this process has read them."""

    def __init__(self, tournament_id: UUID, boards: int) -> None:
        self._id, self._boards = tournament_id, boards
        self._reading = threading.Lock()
        self._ranking: Ranking | None = None
        # Of the attempt that changed last. While its marks are there, so is all that came before.
        self._revision, self._marks = 0, ""

    def ranking(self, *, afresh: bool = False) -> "Ranking":
        # numpy is slow to import, and most processes never show a standing.
        from games.features.tournaments.matchpoints import Field, Played, Ranking

        with self._reading:
            known = self._ranking if self._marks and not afresh else None
            rows = self._changed_from(self._revision) if known else []
            if known and any(marks.startswith(self._marks) for _, marks, *_ in rows):
                field, rows = known.field, [row for row in rows if row[0] > self._revision]
                if not rows:
                    return known
            else:
                field, rows = Field(self._boards), self._changed_from(0)
            self._ranking = Ranking(field.after([Played._make(row[2:]) for row in rows]))
            self._revision, self._marks = max((row[:2] for row in rows), default=(0, ""))
            return self._ranking

    def _changed_from(self, revision: int) -> list[tuple[Any, ...]]:
        """One statement, so that the marks vouch for the rows that come with them."""
        changed = Attempt.objects.filter(tournament=self._id, revision__gte=revision).order_by()
        return list(
            changed.annotate(left=Q(outcome=Outcome.LEFT)).values_list(
                *("revision", "marks", "entrant__number", "entrant__ranked", "board"),
                *("deal__set_number", "deal__par", "score", "left"),
            )
        )


scoreboard = lru_cache(maxsize=64)(Scoreboard)


def ranking_of(tournament: Tournament, *, afresh: bool = False) -> "Ranking":
    return scoreboard(tournament.pk, tournament.board_count).ranking(afresh=afresh)


def best(tournament: Tournament, start: int, count: int) -> list[Entrant]:
    """The ranked entrants from position `start` on, each with their standing."""
    entrants = tournament.entrants.select_related("player")
    if tournament.cancelled_at:
        return []
    if tournament.closed_at:
        return list(entrants.filter(position__gte=start).order_by("position")[:count])
    ranking = ranking_of(tournament)
    found = list(entrants.filter(number__in=ranking.best(start, count)))
    fill_in(tournament, found, ranking)
    return sorted(found, key=lambda entrant: entrant.position or 0)


def with_standings(tournament: Tournament, entrants: Sequence[Entrant]) -> None:
    """Make sure that these entrants of the tournament hold their standings."""
    if entrants and not tournament.closed_at:
        fill_in(tournament, entrants, ranking_of(tournament))


def fill_in(tournament: Tournament, entrants: Sequence[Entrant], ranking: "Ranking") -> None:
    """Set their COLUMNS, without saving them."""
    for entrant in entrants:
        vars(entrant).update(ranking.standing(entrant.number)._asdict())
        if tournament.cancelled_at:
            entrant.position = entrant.rank = None
