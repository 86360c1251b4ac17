"""Checking a tournament against its games, and putting it right."""

from collections.abc import Collection, Iterator
from copy import copy
from uuid import UUID

from django.db.models import F, Q, QuerySet

from common.db import write_transaction
from games.features.tournaments import closing, results, standings
from games.features.tournaments.models import (
    GUESTS_SET,
    Attempt,
    Board,
    Entrant,
    Outcome,
    Tournament,
)
from games.features.tournaments.results import Result
from games.store import log


def concerned(game_ids: Collection[UUID]) -> QuerySet[Tournament]:
    """The tournaments of these games; with none, all."""
    if not game_ids:
        return Tournament.objects.all()
    played = Attempt.objects.filter(game__in=game_ids).values("tournament")
    pars = Board.objects.filter(par_game__in=game_ids).values("tournament")
    return Tournament.objects.filter(Q(pk__in=played) | Q(pk__in=pars))


def faults(tournament: Tournament) -> Iterator[str]:
    """None of them quotes a score, since the tournament may be open."""
    where = f"In tournament {tournament.pk},"
    for game_id in _wrong_deals(tournament):
        yield f"{where} game {game_id} does not have its board's deal."
    if tournament.commitments not in ([], closing.first_commitments(tournament)):
        yield f"{where} the published commitments are not those of its deals."
    for game_id in _wrong_sets(tournament):
        yield f"{where} game {game_id} has a deal that was not for its entrant."
    for game_id, _ in _wrong_results(tournament):
        yield f"{where} the stored result differs from game {game_id}."
    for board, _ in _wrong_pars(tournament):
        yield f"{where} the stored par of board {board.number} differs from its game."
    if wrong := _wrong_standings(tournament):
        yield f"{where} the stored standings of {len(wrong)} entrants differ from the results."


def rebuild(tournament_id: UUID) -> None:
    tournament = Tournament.objects.get(pk=tournament_id)
    if not any(faults(tournament)):  # looked for without the lock, so that play goes on
        return
    with write_transaction():
        tournament = Tournament.objects.locked().get(pk=tournament_id)
        for game_id, result in _wrong_results(tournament):
            results.write(tournament, game_id, result)
        for board, par in _wrong_pars(tournament):
            results.write_par(tournament, board, par)
        results.restart_close(tournament)
        closing.store(_wrong_standings(tournament))


def _wrong_deals(tournament: Tournament) -> Iterator[UUID]:
    boards = {board.pk: board for board in tournament.boards.all()}
    deals = {
        game: boards.get(deal) for game, deal in tournament.attempts.values_list("game", "deal")
    }
    deals |= {board.par_game_id: board for board in boards.values() if board.par_game_id}
    played = Q(game__in=tournament.attempts.values("game"))
    theirs = (played | Q(game__in=tournament.boards.values("par_game"))) & Q(game__set_aside=False)
    for game_id, data in log.openings(theirs):
        if board := deals.get(game_id):
            due = {"commitment": board.commitment, "first_dealer": board.dealer}
            if not (isinstance(data, dict) and due.items() <= data.items()):
                yield game_id


def _wrong_sets(tournament: Tournament) -> list[UUID]:
    as_guest, guests_deal = Q(entrant__as_guest=True), Q(deal__set_number=GUESTS_SET)
    in_place = Q(deal__tournament=tournament, deal__number=F("board"))
    return list(
        tournament.attempts.filter(~in_place | (as_guest ^ guests_deal)).values_list(
            "pk", flat=True
        )
    )


def _wrong_results(tournament: Tournament) -> list[tuple[UUID, Result]]:
    """A board whose game was damaged is stopped, though that game may never have ended."""
    return [
        (attempt.pk, due)
        for attempt, due in results.earned(tournament, tournament.attempts.all())
        if due != (attempt.outcome, attempt.score)
        and (due.outcome, attempt.outcome) != (Outcome.PLAYING, Outcome.STOPPED)
    ]


def _wrong_pars(tournament: Tournament) -> list[tuple[Board, int | None]]:
    boards = tournament.boards.annotate(
        status=F("par_game__status"), points=results.score_of("par_game")
    )
    due = [(board, board.points if board.status == "finished" else None) for board in boards]
    return [(board, par) for board, par in due if board.par != par]


def _wrong_standings(tournament: Tournament) -> list[Entrant]:
    """Each with the standing that it should have."""
    stored = list(tournament.entrants.all()) if tournament.closed_at else []
    if not stored:
        return []
    due = [copy(entrant) for entrant in stored]
    standings.fill_in(
        tournament, due, standings.Scoreboard(tournament.pk, tournament.board_count).ranking()
    )
    return [right for right, found in zip(due, stored, strict=True) if _differ(right, found)]


def _differ(one: Entrant, other: Entrant) -> bool:
    return any(getattr(one, name) != getattr(other, name) for name in standings.COLUMNS)
