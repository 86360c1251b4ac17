"""What happens to a tournament by itself: par is played, and it closes.

This runs on the sweeper's thread, which live tables wait for, so each call does only a little.
"""

from contextlib import suppress
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from common import sql
from common.db import write_transaction
from games.engine.commands import Abandon, Start
from games.services.changes import locked
from games.services.features import tell
from games.store.table import DamagedGame
from games.tournaments import boards, results, standings
from games.tournaments.models import Attempt, Board, Entrant, Outcome, Tournament

#: On the whole server. Par's games are ordinary ones, so they take this many tables' share.
PARS_AT_ONCE = 2
ABANDONED_A_SWEEP = 10
STORED_A_SWEEP = 500

_STORE = f"UPDATE tournaments_entrant SET {sql.assignments(standings.COLUMNS)} WHERE id = %s"


def sweep() -> None:
    now = timezone.now()
    due = Tournament.objects.filter(sweep_at__lte=now)
    if not due.exists():
        return
    in_play = Attempt.objects.filter(
        tournament__in=due.filter(closes_at__lte=now), outcome=Outcome.PLAYING
    )
    for attempt in in_play.order_by()[:ABANDONED_A_SWEEP]:
        _abandon(attempt)
    _start_pars(Board.objects.filter(tournament__in=due, par=None))
    waiting = Board.objects.filter(tournament__in=due, par=None).values("tournament")
    ready = due.exclude(pk__in=waiting).exclude(pk__in=in_play.values("tournament"))
    if tournament_id := ready.order_by("sweep_at").values_list("pk", flat=True).first():
        settle(tournament_id)


def _abandon(attempt: Attempt) -> None:
    with suppress(DamagedGame), locked(attempt.pk) as table:
        if not table.state.over:
            table.perform(Abandon("tournament_closed"))
    with write_transaction():
        results.stop(Tournament.objects.locked().get(pk=attempt.tournament_id), attempt.pk)


def _start_pars(unplayed: QuerySet[Board]) -> None:
    """First boards first. A game that staff ended or set aside is played afresh."""
    room = PARS_AT_ONCE - unplayed.filter(par_game__sweep_at__isnull=False).count()
    idle = unplayed.filter(par_game__sweep_at=None)
    for board in idle.order_by("number", "tournament__closes_at")[: max(0, room)]:
        with write_transaction():
            board.tournament = Tournament.objects.locked().get(pk=board.tournament_id)
            if idle.filter(pk=board.pk).exists():  # unless another sweeper came first
                table = boards.new_game(board)
                table.perform(boards.creation(board, "instant"))
                table.perform(Start())
                boards.begin_par(board, table)


def settle(tournament_id: UUID) -> None:
    """Once every par is played: wait for `closes_at`, then store the standings and close."""
    with write_transaction():
        tournament, now = Tournament.objects.locked().get(pk=tournament_id), timezone.now()
        if tournament.closed_at:
            return
        if now < tournament.closes_at:
            tournament.sweep_at = tournament.closes_at
        elif not tournament.attempts.filter(outcome=Outcome.PLAYING).exists():
            unstored = list(tournament.entrants.filter(played=None)[:STORED_A_SWEEP])
            standings.with_standings(tournament, unstored)
            store(unstored)
            if len(unstored) < STORED_A_SWEEP:
                tournament.closed_at, tournament.sweep_at = now, None
                tell("tournament.closed", {"tournament": str(tournament.pk)})
        tournament.save(update_fields=["closed_at", "sweep_at"])


def store(entrants: list[Entrant]) -> None:
    """Save their standings. `bulk_update` would take a second to build its statement."""
    rows = [[*(getattr(each, name) for name in standings.COLUMNS), each.pk] for each in entrants]
    sql.write_each(_STORE, rows)
