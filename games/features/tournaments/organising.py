"""A club's own tournaments: making, changing and calling off, and members who go."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.utils import timezone

from clubs.membership.clubs import is_member, membership_of
from clubs.models import ClubChange, Player, Role
from clubs.moderation import names
from common import limits
from common.db import write_transaction
from common.problems import Problem, invalid
from games.features.tournaments import closing, results, schedule
from games.features.tournaments.models import Attempt, Entrant, Outcome, Tournament
from games.features.tournaments.rules import check_rules
from games.hooks import tell
from games.store.results import lock as lock_results

MOST_BOARDS = 24
LONGEST = timedelta(days=31)
NEW_TOURNAMENTS = limits.rate("new tournaments", 20, 3600)


def create(
    *,
    by: Player,
    club_id: UUID,
    name: str,
    closes_at: datetime,
    opens_at: datetime | None = None,
    boards: int = schedule.USUAL_BOARDS,
    preset: str = "standard",
    rules: dict[str, Any] | None = None,
) -> Tournament:
    if not is_member(by.pk, club_id):
        raise Problem("not_a_member", "You are not a member of that club.")
    membership_of(by, club_id, role=Role.ADMIN)
    opens_at = opens_at or timezone.now()
    _check_times(opens_at, closes_at)
    check_rules(preset, rules or {})
    names.check_title(name)
    NEW_TOURNAMENTS.spend(by.pk)
    return schedule.deal(
        name=name,
        club_id=club_id,
        creator=by,
        preset=preset,
        options=rules or {},
        boards=boards,
        opens_at=opens_at,
        closes_at=closes_at,
    )


def change(*, by: Player, tournament_id: UUID, changes: dict[str, Any]) -> Tournament:
    """`changes` has any of the arguments of `create` from `name` on."""
    with write_transaction():
        tournament = _held_for(by, tournament_id)
        if tournament.entered:
            detail = "Somebody has entered, so the tournament can be cancelled but not changed."
            raise Problem("tournament_entered", detail)
        if tournament.closed_at:
            raise Problem("tournament_not_open", "The tournament has closed.")
        wanted = {
            "name": changes.get("name", tournament.name),
            "board_count": changes.get("boards", tournament.board_count),
            "preset": changes.get("preset", tournament.preset),
            "options": changes.get("rules", tournament.options),
            "opens_at": changes.get("opens_at", tournament.opens_at) or timezone.now(),
            **schedule.ending_at(changes.get("closes_at", tournament.closes_at)),
        }
        _check_times(wanted["opens_at"], wanted["closes_at"])
        check_rules(wanted["preset"], wanted["options"])
        changed = {name for name, value in wanted.items() if getattr(tournament, name) != value}
        if "name" in changed:
            names.check_title(wanted["name"])
        if changed:
            _record(tournament, by, "Changed")
        vars(tournament).update(wanted)
        if "board_count" in changed:
            tournament.commitments = []
            tournament.boards.all().delete()
            schedule.deal_boards(tournament)
        tournament.save()
        return tournament


def call_off(*, by: Player, tournament_id: UUID) -> None:
    """Delete it, or cancel it if somebody has entered. The next sweeps stop its boards."""
    with write_transaction():
        tournament = _held_for(by, tournament_id)
        if not tournament.entered:
            _record(tournament, by, "Deleted")
            tournament.delete()
        elif not tournament.cancelled_at:
            _cancel(tournament, by)


def _cancel(tournament: Tournament, by: Player) -> None:
    if tournament.closed_at:
        raise Problem("tournament_not_open", "The tournament has closed: its standings stay.")
    tournament.cancelled_at = tournament.sweep_at = timezone.now()
    tournament.save(update_fields=["cancelled_at", "sweep_at"])
    tournament.boards.filter(par_game=None).update(par_asked_at=None)
    results.restart_close(tournament)
    _record(tournament, by, "Cancelled")
    tell("tournament.cancelled", {"tournament": str(tournament.pk)})


def withdraw(player: Player, club_id: UUID) -> None:
    """Stop a former member's boards and unrank them. The caller holds their games' locks."""
    unclosed = Tournament.objects.filter(club=club_id, closed_at=None)
    entries = list(Entrant.objects.filter(player=player, tournament__in=unclosed))
    if entries:
        lock_results()  # it comes before a tournament's, and several are taken here
    for attempt in Attempt.objects.filter(entrant__in=entries, outcome=Outcome.PLAYING):
        closing.stop(attempt, "removed_from_club")
    for entrant in entries:
        if tournament := unclosed.locked().filter(pk=entrant.tournament_id).first():
            results.unrank(tournament, entrant, left_club_at=timezone.now())


def _held_for(by: Player, tournament_id: UUID) -> Tournament:
    club_id = schedule.find(tournament_id, by).club_id
    if club_id is None:
        raise Problem("forbidden", "Nobody can change or cancel the daily.", "daily")
    membership_of(by, club_id, role=Role.ADMIN)
    return schedule.find(tournament_id, by, lock=True)


def _check_times(opens_at: datetime, closes_at: datetime) -> None:
    if closes_at <= timezone.now():
        raise invalid("closes_at", "That time has already passed.", "time_passed")
    if closes_at <= opens_at:
        raise invalid(
            "closes_at", "A tournament must close after it opens.", "closes_before_opening"
        )
    if closes_at - opens_at > LONGEST:
        detail = f"A tournament is open for at most {LONGEST.days} days."
        raise invalid("closes_at", detail, "open_too_long", max=LONGEST.days)


def _record(tournament: Tournament, by: Player, did: str) -> None:
    assert tournament.club_id
    words = f"{did} the tournament “{tournament.name}”."
    ClubChange.objects.create(club_id=tournament.club_id, by=by, words=words)
