"""Who may read a league, and who may run it."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db.models import QuerySet

from clubs.membership.clubs import membership_of
from clubs.models import Player, Role, not_suspended
from common.db import write_transaction
from common.problems import Problem, not_found
from games.features.leagues.models import League, Status


def visible_to(player: Player) -> QuerySet[League]:
    return League.objects.filter(club__in=player.memberships.current().values("club"))


def find(league_id: UUID, player: Player) -> League:
    league = visible_to(player).filter(pk=league_id).first()
    if league is None:
        raise not_found("league")
    return league


@contextmanager
def held(league_id: UUID) -> Iterator[League]:
    with write_transaction():
        yield League.objects.select_for_update(no_key=True).get(pk=league_id)


@contextmanager
def held_by(player: Player, league_id: UUID, role: str = Role.ADMIN) -> Iterator[League]:
    """Checked first, so that one who may not change a league never holds it up."""
    membership_of(player, find(league_id, player).club_id, role=role)
    with held(league_id) as league:
        yield league


def organises(player: Player, league: League) -> bool:
    return membership_of(player, league.club_id).at_least(Role.ADMIN)


def may_play(league: League) -> QuerySet[Player]:
    return Player.objects.filter(not_suspended(), is_active=True, memberships__club=league.club_id)


def require_not_over(league: League) -> None:
    if league.status in (Status.FINISHED, Status.CANCELLED):
        raise Problem("league_over", f"This league is over: it was {league.status}.")


def require_entering(league: League, refusal: str) -> None:
    require_not_over(league)
    if league.status != Status.ENTERING:
        raise Problem("league_started", f"The first round has been drawn, so {refusal}.")
