"""What happens to a tournament by itself: par is played, and it closes.

The other jobs wait for this one, so each call does only a little.
"""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from common.db import sql, write_transaction
from games.engine.commands import Abandon
from games.engine.facts import BoardStopped
from games.features.tournaments import grace, par, results, secrecy, standings
from games.features.tournaments.models import FIRST_SET, Attempt, Entrant, Outcome, Tournament
from games.hooks import tell
from games.models import Game
from games.play.changes import locked
from games.store.results import lock as lock_results
from games.store.table import DamagedGame

STOPPED_A_TURN = 10
STORED_A_TURN = 500

_STORE = f"UPDATE tournaments_entrant SET {sql.assignments(standings.COLUMNS)} WHERE id = %s"


def advance() -> None:
    now = timezone.now()
    due = Tournament.objects.filter(sweep_at__lte=now)
    if not due.exists():
        return
    ending = due.filter(Q(closes_at__lte=now) | Q(cancelled_at__isnull=False))
    in_play = Attempt.objects.filter(tournament__in=ending, outcome=Outcome.PLAYING).order_by()
    awaited = ending.filter(pk__in=in_play.values("tournament"))
    over = [each.pk for each in awaited if each.cancelled_at or grace.has_run_out(each)]
    for attempt in in_play.filter(tournament__in=over)[:STOPPED_A_TURN]:
        cancelled = attempt.tournament.cancelled_at
        stop(attempt, "tournament_cancelled" if cancelled else "tournament_closed")
    par.start_some()
    ready = due.exclude(pk__in=par.unplayed().values("tournament")).exclude(pk__in=awaited)
    if tournament_id := ready.order_by("sweep_at").values_list("pk", flat=True).first():
        settle(tournament_id)


def stop(attempt: Attempt, reason: BoardStopped) -> None:
    with suppress(DamagedGame), locked(attempt.pk) as table:
        if not table.state.over:
            table.perform(Abandon(reason))
    with write_transaction():
        results.stop(Tournament.objects.locked().get(pk=attempt.tournament_id), attempt.pk)


def settle(tournament_id: UUID) -> None:
    """Once every par is played: wait for the last board, then store the standings and close."""
    with write_transaction():
        lock_results()  # so that no board ends unseen as they are all unsealed
        tournament = Tournament.objects.locked().filter(pk=tournament_id, closed_at=None).first()
        if tournament is None or par.unplayed().filter(tournament=tournament).exists():
            return
        if timezone.now() < tournament.closes_at and not tournament.cancelled_at:
            tournament.sweep_at = tournament.closes_at
            tournament.save(update_fields=["sweep_at"])
        elif not tournament.attempts.filter(outcome=Outcome.PLAYING).exists():
            _store_some(tournament)


def _store_some(tournament: Tournament) -> None:
    unstored = list(tournament.entrants.filter(played=None)[:STORED_A_TURN])
    if unstored:
        # What is final rests on nothing that this process read while play went on.
        first_step = not tournament.entrants.exclude(played=None).exists()
        standings.fill_in(tournament, unstored, standings.ranking_of(tournament, afresh=first_step))
        store(unstored)
    if len(unstored) < STORED_A_TURN:
        tournament.closed_at, tournament.sweep_at = timezone.now(), None
        tournament.commitments = first_commitments(tournament)
        tournament.save(update_fields=["closed_at", "sweep_at", "commitments"])
        tell("games.unsealed", {"games": _games_over(tournament)})
        if not tournament.cancelled_at:
            tell("tournament.closed", {"tournament": str(tournament.pk)})


def _games_over(tournament: Tournament) -> list[UUID]:
    its = secrecy.games_of(Tournament.objects.filter(pk=tournament.pk))
    since = tournament.created_at - timedelta(hours=1)  # only so that an index narrows the search
    games = Game.objects.filter(its, created_at__gte=since, result__isnull=False)
    return list(games.order_by("result__pk").values_list("pk", flat=True))


def first_commitments(tournament: Tournament) -> list[str]:
    first_set = tournament.boards.filter(set_number=FIRST_SET).order_by("number")
    return [board.commitment for board in first_set]


def store(entrants: list[Entrant]) -> None:
    """Save their standings. `bulk_update` would take a second to build its statement."""
    rows = [[*(getattr(each, name) for name in standings.COLUMNS), each.pk] for each in entrants]
    sql.write_each(_STORE, rows)
