"""What a game leaves when it ends: its result, and its players' figures."""

from collections import Counter
from uuid import UUID

from django.db import connection
from django.db.models import F, QuerySet, Sum

from common import sql
from games.engine.state import State
from games.models import FIGURES, Game, GameFigures, Result, Standing
from games.store import projection

_LOCK_KEY = 0x5350_4144  # any number that no other program in the database uses


def after(position: int = 0) -> QuerySet[Result]:
    """The results with a later `pk`, in order. None ever appears behind one already read."""
    return Result.objects.filter(pk__gt=position).order_by("pk")


def lock() -> None:
    """Results commit one at a time, so that their ids are in the order of their commits.

    It also guards the standings. Take it after any game's lock, and never before.
    """
    if connection.vendor == "postgresql":
        sql.read("SELECT pg_advisory_xact_lock(%s)", [_LOCK_KEY])


def record(game: Game, state: State) -> None:
    """In the transaction that ends the game."""
    lock()
    Result.objects.create(game_id=game.pk, **projection.result(state))
    for row in write_figures(game, state):
        whose, earned = {"player_id": row.player_id, "club_id": row.club_id}, row.counts()
        added = {name: F(name) + count for name, count in earned.items()}
        if not Standing.objects.filter(**whose).update(**added):
            Standing.objects.create(**whose, **earned)


def write_figures(game: Game, state: State) -> list[GameFigures]:
    return GameFigures.objects.bulk_create(
        GameFigures(game_id=game.pk, club_id=game.club_id, player_id=player_id, **counts)
        for player_id, counts in projection.figures(state).items()
    )


def standings_earned(player_id: UUID) -> dict[UUID | None, Counter[str]]:
    """What a player's standings should be, by club."""
    by_club = GameFigures.objects.filter(player=player_id).values_list("club")
    totals = by_club.annotate(*(Sum(name) for name in FIGURES))
    return {club: Counter(dict(zip(FIGURES, sums, strict=True))) for club, *sums in totals}


def standings_stored(player_id: UUID) -> dict[UUID | None, Counter[str]]:
    rows = Standing.objects.filter(player=player_id)
    return {row.club_id: row.counts() for row in rows if any(row.counts().values())}
