"""Players' statistics and clubs' leaderboards.

Unfiltered, they are read from the standings. A filter sums the games that it keeps.
"""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from clubs.models import Player
from games.engine.events import Json
from games.models import FIGURES, Figures, Standing

#: Of a leaderboard: most wins, then fewest games.
RANKING = ("-total_wins", "total_games", "pk")


def only(
    *,
    mode: str = "",
    bot_level: str = "",
    days: int = 0,
    since: datetime | None = None,
    until: datetime | None = None,
    people_only: bool = False,
) -> dict[str, Any]:
    """A filter, as lookups on GameFigures."""
    starts = [since, days and timezone.now() - timedelta(days=days)]
    lookups = {
        "mode": mode,
        "bot_level": bot_level,
        "people_only": people_only,
        "counted_at__gte": max((each for each in starts if each), default=None),
        "counted_at__lt": until,
    }
    return {lookup: value for lookup, value in lookups.items() if value}


def stats_of(player: Player, kept: dict[str, Any] | None = None) -> Json:
    if kept:
        return show_totals(player.game_figures.filter(**kept).aggregate(**_sums("")))
    rows = list(player.standings.values(*FIGURES))
    return show_figures(Standing(**{name: sum(row[name] for row in rows) for name in FIGURES}))


def leaderboard(club_id: UUID, kept: dict[str, Any] | None = None) -> QuerySet[Standing]:
    """The present members who have finished a game in the club, each figure as `total_…`."""
    members: QuerySet[Any] = Standing.objects.filter(
        club=club_id, player__memberships__club=club_id
    )
    if kept:
        path, lookups = "player__game_figures__", kept | {"club": club_id}
        members = members.filter(**{path + lookup: value for lookup, value in lookups.items()})
        members = members.annotate(**_sums(path))
    else:
        members = members.annotate(**{f"total_{name}": F(name) for name in FIGURES})
    return members.filter(total_games__gt=0).select_related("player")


def show_totals(totals: dict[str, Any]) -> Json:
    return show_figures(Standing(**{name: totals[f"total_{name}"] for name in FIGURES}))


def show_figures(standing: Figures) -> Json:
    return {name: getattr(standing, name) for name in FIGURES} | {
        "win_rate": _rate(standing.wins, standing.games + standing.left),
        "contract_rate": _rate(standing.contracts_made, standing.contracts),
        "nil_rate": _rate(standing.nils_made, standing.nils),
        "bags_per_hand": _rate(standing.bags, standing.hands),
    }


def _sums(path: str) -> dict[str, Sum]:
    return {f"total_{name}": Sum(path + name, default=0) for name in FIGURES}


def _rate(count: int, out_of: int) -> float | None:
    return round(count / out_of, 3) if out_of else None
