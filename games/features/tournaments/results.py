"""What the games of a tournament came to, copied to where the standings read it."""

import secrets
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import F, QuerySet, TextField, Value
from django.db.models.functions import Concat
from django.utils import timezone

from common.db import write_transaction
from common.problems import Problem
from games.features.tournaments import grace
from games.features.tournaments.models import LABEL, Attempt, Board, Entrant, Outcome, Tournament
from games.store.table import Table


class Result(NamedTuple):
    outcome: str
    score: int | None = None


def score_of(game: str) -> Any:
    """The score of the game that this foreign key points to, as an expression."""
    return F(f"{game}__north_south_score") - F(f"{game}__east_west_score")


def earned(tournament: Tournament, attempts: QuerySet[Attempt]) -> Iterator[tuple[Attempt, Result]]:
    """Each attempt, and what its game makes it. Nothing counts that happened after `stops_at`."""
    rows = attempts.annotate(
        status=F("game__status"),
        reason=F("game__result__reason"),
        ended_at=F("game__ended_at"),
        points=score_of("game"),
    )
    for row in rows:
        if row.ended_at is None:
            yield row, Result(Outcome.PLAYING)
        elif row.ended_at >= tournament.stops_at:
            yield row, Result(Outcome.STOPPED)
        elif row.status == "finished":
            yield row, Result(Outcome.FINISHED, row.points)
        else:
            yield row, Result(Outcome.LEFT if row.reason == "everyone_left" else Outcome.STOPPED)


def record(table: Table) -> None:
    """In the transaction that ends a board's game. It costs the same in a field of any size."""
    game, scores = table.game, table.state.scores
    tournament = Tournament.objects.locked().get(pk=game.labels[LABEL]["id"])
    if table.state.sitters:
        grace.before_judging(tournament, table.state)
        for attempt, result in earned(tournament, Attempt.objects.filter(pk=game.pk)):
            write(tournament, attempt.pk, result)
    elif table.state.status == "finished":
        par = scores["north_south"] - scores["east_west"]
        for board in tournament.boards.filter(par_game=game.pk):
            write_par(tournament, board, par)


def write(tournament: Tournament, game_id: UUID, result: Result) -> None:
    _change(tournament, Attempt.objects.filter(pk=game_id), **result._asdict())


def write_par(tournament: Tournament, board: Board, par: int | None) -> None:
    Board.objects.filter(pk=board.pk).update(par=par)
    _change(tournament, board.attempts.all())  # the standings read par with them


def stop(tournament: Tournament, game_id: UUID) -> None:
    """Use up a board whose game is damaged, and so cannot be ended."""
    if Attempt.objects.filter(pk=game_id, outcome=Outcome.PLAYING).exists():
        write(tournament, game_id, Result(Outcome.STOPPED))


def next_revision(tournament: Tournament) -> int:
    """The caller holds the tournament's lock, so revisions are committed in order."""
    tournament.revision += 1
    tournament.save(update_fields=["revision"])
    return tournament.revision


def new_mark() -> str:
    return secrets.token_hex(8)


def _change(tournament: Tournament, attempts: QuerySet[Attempt], **columns: Any) -> None:
    marks = Concat("marks", Value(new_mark()), output_field=TextField())
    attempts.update(revision=next_revision(tournament), marks=marks, **columns)


def strike(*, entrant: Entrant) -> None:
    """For staff. The entrant plays on, and is compared with by nobody."""
    with write_transaction():
        tournament = Tournament.objects.locked().get(pk=entrant.tournament_id)
        if tournament.cancelled_at:
            raise Problem("tournament_not_open", "The tournament was cancelled: nobody is ranked.")
        if tournament.closed_at:
            raise Problem("tournament_not_open", "The tournament has closed: its standings stay.")
        if not unrank(tournament, entrant, struck_at=timezone.now()):
            raise Problem("forbidden", "This entrant is not in the standings.")


def unrank(tournament: Tournament, entrant: Entrant, **why: datetime) -> bool:
    """Whether they were ranked. The caller holds the lock of a tournament that is not closed."""
    if not Entrant.objects.filter(pk=entrant.pk, ranked=True).update(ranked=False, **why):
        return False
    tournament.ranked -= 1
    tournament.save(update_fields=["ranked"])
    _change(tournament, entrant.attempts.all())
    restart_close(tournament)
    return True


def restart_close(tournament: Tournament) -> None:
    """A large field's standings are stored in steps. Have those done so far done again."""
    if not tournament.closed_at:
        tournament.entrants.exclude(played=None).update(played=None)
