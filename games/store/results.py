"""A game's result, and its players' figures, which change when it ends or somebody leaves."""

from collections import Counter, defaultdict
from collections.abc import Collection
from uuid import UUID

from django.db import connection
from django.db.models import F, QuerySet, Sum

from common.db import sql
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
    """In the transaction that ends the game or changes who sits, with the game's row held."""
    if state.over:
        lock()
        Result.objects.create(game_id=game.pk, **projection.result(state))
    elif all(sitter.left_at is None for sitter in state.sitters):
        return
    restate_figures(game, state)


def restate_figures(game: Game, state: State) -> None:
    """Give the game the figures that it should have, and move the standings by the difference."""
    old = list(GameFigures.objects.filter(game=game.pk))
    if figures_match(old, game, state):
        return
    lock()
    changes: defaultdict[tuple[UUID, UUID | None], Counter[str]] = defaultdict(Counter)
    for row in old:
        changes[row.player_id, row.club_id].subtract(row.counts())
    for row in write_figures(game, state):
        changes[row.player_id, row.club_id].update(row.counts())
    for (player_id, club_id), change in changes.items():
        whose = {"player_id": player_id, "club_id": club_id}
        added = {name: F(name) + count for name, count in change.items() if count}
        if added and not Standing.objects.filter(**whose).update(**added):
            Standing.objects.create(**whose, **change)


def figures_match(rows: Collection[GameFigures], game: Game, state: State) -> bool:
    """Whether `rows` are the figures that the game should have."""
    due = _figures_due(game, state)
    return {row.player_id for row in rows} == due.keys() and all(
        getattr(row, name) == value
        for row in rows
        for name, value in (due[row.player_id] | {"club_id": game.club_id}).items()
    )


def write_figures(game: Game, state: State) -> list[GameFigures]:
    """In place of any that the game has. The standings are left as they are."""
    GameFigures.objects.filter(game=game.pk).delete()
    return GameFigures.objects.bulk_create(
        GameFigures(game_id=game.pk, club_id=game.club_id, player_id=player_id, **columns)
        for player_id, columns in _figures_due(game, state).items()
    )


def _figures_due(game: Game, state: State) -> dict[UUID, projection.Columns]:
    return {} if game.void else projection.figures(state)


def standings_earned(player_id: UUID) -> dict[UUID | None, Counter[str]]:
    """What a player's standings should be, by club."""
    by_club = GameFigures.objects.filter(player=player_id).values_list("club")
    totals = by_club.annotate(*(Sum(name) for name in FIGURES))
    return {club: Counter(dict(zip(FIGURES, sums, strict=True))) for club, *sums in totals}


def standings_stored(player_id: UUID) -> dict[UUID | None, Counter[str]]:
    rows = Standing.objects.filter(player=player_id)
    return {row.club_id: row.counts() for row in rows if any(row.counts().values())}
