"""The standings: worked out from the scores while a tournament is open, and stored at its close.

Each process keeps the scores of the tournaments that it has lately shown, and asks only for what
has changed since. So a page is always exact, and reads no more rows in a larger field.
"""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING
from uuid import UUID

from django.db.models import Q

from games.tournaments.models import Attempt, Board, Entrant, Outcome, Tournament

if TYPE_CHECKING:
    from games.tournaments.matchpoints import Ranking

#: The columns of an Entrant that hold its standing.
COLUMNS = ("position", "rank", "played", "percent", "against_par")


class Scoreboard:
    """One tournament's scores, as far as this process has read them."""

    def __init__(self, tournament_id: UUID) -> None:
        self._id = tournament_id
        self._reading = threading.Lock()
        self._revision = 0
        self._ranking: Ranking | None = None

    def ranking(self) -> "Ranking":
        # numpy is slow to import, and most processes never show a standing.
        from games.tournaments.matchpoints import Field, Played, Ranking

        boards = Board.objects.filter(tournament=self._id).order_by("number")
        with self._reading:
            pars, known = list(boards.values_list("par", flat=True)), self._ranking
            changed = Attempt.objects.filter(tournament=self._id, revision__gt=self._revision)
            played = ("entrant__number", "entrant__ranked", "board", "score", "left")
            changed = changed.annotate(left=Q(outcome=Outcome.LEFT)).order_by()
            rows = list(changed.values_list("revision", *played))
            if known and known.pars == pars and not rows:
                return known
            field = known.field if known else Field(len(pars))
            if rows:
                field = field.after([Played._make(row[1:]) for row in rows])
            self._ranking = Ranking(field, pars)
            self._revision = max((row[0] for row in rows), default=self._revision)
            return self._ranking


scoreboard = lru_cache(maxsize=64)(Scoreboard)


def ranking_of(tournament: Tournament) -> "Ranking":
    return scoreboard(tournament.pk).ranking()


def best(tournament: Tournament, start: int, count: int) -> list[Entrant]:
    """The ranked entrants from position `start` on, each with their standing."""
    entrants = tournament.entrants.select_related("player")
    if tournament.closed_at:
        return list(entrants.filter(position__gte=start).order_by("position")[:count])
    ranking = ranking_of(tournament)
    found = list(entrants.filter(number__in=ranking.best(start, count)))
    fill_in(found, ranking)
    return sorted(found, key=lambda entrant: entrant.position or 0)


def with_standings(tournament: Tournament, entrants: Sequence[Entrant]) -> None:
    """Make sure that these entrants of the tournament hold their standings."""
    if entrants and not tournament.closed_at:
        fill_in(entrants, ranking_of(tournament))


def fill_in(entrants: Sequence[Entrant], ranking: "Ranking") -> None:
    """Set their COLUMNS, without saving them."""
    standings = ranking.standings([entrant.number for entrant in entrants]) if entrants else []
    for entrant, standing in zip(entrants, standings, strict=True):
        vars(entrant).update(standing._asdict())
