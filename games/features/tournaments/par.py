"""Whose par is played next. Par's games are ordinary ones, so only a few run at a time."""

from datetime import UTC, datetime, timedelta
from uuid import UUID

from django.db.models import Exists, Max, Min, OuterRef, QuerySet
from django.utils import timezone

from common.db import write_transaction
from games.engine.commands import Start
from games.features.tournaments import boards
from games.features.tournaments.models import Attempt, Board, Tournament

#: On the whole server.
AT_ONCE = 2
#: The daily goes first, but a busy one lets a club's par in this often.
CLUBS_WAIT = timedelta(seconds=20)
#: A game that has taken this long is stuck, and no longer keeps the others waiting.
STUCK = timedelta(minutes=5)

_NEVER = datetime.min.replace(tzinfo=UTC)


def unplayed() -> QuerySet[Board]:
    return Board.objects.filter(par_asked_at__isnull=False, par=None)


def start_some() -> None:
    """A game that staff ended or set aside is played afresh."""
    now = timezone.now()
    running = unplayed().filter(par_game__sweep_at__isnull=False, par_begun_at__gt=now - STUCK)
    waiting = unplayed().filter(par_game__sweep_at=None)
    for _ in range(AT_ONCE - running.count()):
        if (board := _next(waiting, now)) is None:
            return
        with write_transaction():
            board.tournament = Tournament.objects.locked().get(pk=board.tournament_id)
            if waiting.filter(pk=board.pk).exists():  # unless another sweeper came first
                table = boards.new_game(board)
                table.perform(boards.creation(board, "instant"))
                table.perform(Start())
                boards.begin_par(board, table)


def _next(waiting: QuerySet[Board], now: datetime) -> Board | None:
    """Clubs' tournaments take turns by their makers, so that making more of them gains nothing."""
    dailies, clubs = waiting.filter(tournament__club=None), waiting.exclude(tournament__club=None)
    asked = dict(clubs.values_list("tournament__creator").annotate(Min("par_asked_at")))
    if not asked:
        return _first(dailies)
    served = _last_served()
    clubs_waited = now - max([min(asked.values()), *served.values()])
    if clubs_waited < CLUBS_WAIT and (board := _first(dailies)):
        return board
    maker = min(asked, key=lambda each: (served.get(each, _NEVER), asked[each]))
    return _first(clubs.filter(tournament__creator=maker))


def _last_served() -> dict[UUID | None, datetime]:
    """When each maker of a club's tournament that is not yet closed last had a par begun."""
    unclosed = Tournament.objects.filter(sweep_at__isnull=False).exclude(club=None)
    begun = Board.objects.filter(tournament__in=unclosed, par_begun_at__isnull=False)
    return dict(begun.values_list("tournament__creator").annotate(Max("par_begun_at")))


def _first(waiting: QuerySet[Board]) -> Board | None:
    """Deals that somebody has been dealt, before those that they have yet to reach."""
    dealt = Exists(Attempt.objects.filter(deal=OuterRef("pk")))
    return waiting.order_by(dealt.desc(), "tournament__closes_at", "number", "pk").first()
