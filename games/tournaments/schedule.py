"""Making tournaments, and finding them."""

import secrets
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from typing import Any
from uuid import UUID

from django.db import IntegrityError
from django.utils import timezone

from clubs.models import Player, Role
from clubs.services.clubs import is_member, membership_of
from common import limits
from common.db import write_transaction
from common.problems import Problem, invalid, not_found
from games.engine.deal import commitment
from games.tournaments.models import Board, Tournament

USUAL_BOARDS = 6
MOST_BOARDS = 24
LONGEST = timedelta(days=31)


def daily() -> Tournament:
    """Today's. Whoever asks first makes it, and its unique `day` turns any rival away."""
    day = timezone.now().astimezone(UTC).date()
    if found := Tournament.objects.filter(day=day).first():
        return found
    midnight = datetime.combine(day, time(), UTC)
    with suppress(IntegrityError):
        return deal(
            name=f"Daily {day}",
            day=day,
            preset="standard",
            boards=USUAL_BOARDS,
            opens_at=midnight,
            closes_at=midnight + timedelta(days=1),
        )
    return Tournament.objects.get(day=day)


def create(
    *,
    by: Player,
    club_id: UUID,
    name: str,
    closes_at: datetime,
    opens_at: datetime | None = None,
    boards: int = USUAL_BOARDS,
    preset: str = "standard",
) -> Tournament:
    if not is_member(by.pk, club_id):
        raise Problem("not_a_member", "You are not a member of that club.")
    membership_of(by, club_id, role=Role.ADMIN)
    now = timezone.now()
    opens_at = opens_at or now
    if closes_at <= now:
        raise invalid("closes_at", "That time has already passed.", "time_passed")
    if closes_at <= opens_at:
        raise invalid(
            "closes_at", "A tournament must close after it opens.", "closes_before_opening"
        )
    if closes_at - opens_at > LONGEST:
        detail = f"A tournament is open for at most {LONGEST.days} days."
        raise invalid("closes_at", detail, "open_too_long", max=LONGEST.days)
    limits.NEW_TOURNAMENTS.spend(by.pk)
    return deal(
        name=name,
        club_id=club_id,
        creator=by,
        preset=preset,
        boards=boards,
        opens_at=opens_at,
        closes_at=closes_at,
    )


def deal(*, boards: int, closes_at: datetime, **columns: Any) -> Tournament:
    """Each seed is drawn on its own, so that one board's record says nothing of another."""
    seeds = [secrets.token_hex(32) for _ in range(boards)]
    with write_transaction():
        tournament = Tournament.objects.create(
            commitments=[commitment(seed) for seed in seeds],
            secret=secrets.token_hex(32),
            closes_at=closes_at,
            sweep_at=closes_at,
            **columns,
        )
        Board.objects.bulk_create(
            Board(tournament=tournament, number=number, seed=seed)
            for number, seed in enumerate(seeds, 1)
        )
    return tournament


def find(tournament_id: UUID, player: Player) -> Tournament:
    found = Tournament.objects.filter(pk=tournament_id).first()
    if found is None or (found.club_id and not is_member(player.pk, found.club_id)):
        raise not_found("tournament")
    return found
