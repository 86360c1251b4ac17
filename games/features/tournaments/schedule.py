"""Making tournaments, and finding them."""

import secrets
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from typing import Any
from uuid import UUID

from django.db import IntegrityError
from django.utils import timezone

from clubs.membership.clubs import is_member
from clubs.models import Player
from common.db import write_transaction
from common.problems import not_found
from games.features.tournaments.grace import GRACE
from games.features.tournaments.models import GUESTS_SET, Board, Tournament

USUAL_BOARDS = 6
#: The daily has one set of ranked deals for this many ranked entrants of the day before.
ENTRANTS_A_SET = 20


def daily() -> Tournament:
    """Today's. Whoever asks first makes it, and its unique `day` turns any rival away."""
    day = timezone.now().astimezone(UTC).date()
    if found := Tournament.objects.filter(day=day).first():
        return found
    midnight = datetime.combine(day, time(), UTC)
    day_before = Tournament.objects.filter(day=day - timedelta(days=1))
    expected = day_before.values_list("ranked", flat=True).first() or 0
    with suppress(IntegrityError):
        return deal(
            name=f"Daily {day}",
            day=day,
            preset="standard",
            boards=USUAL_BOARDS,
            sets=max(1, expected // ENTRANTS_A_SET),
            opens_at=midnight,
            closes_at=midnight + timedelta(days=1),
        )
    return Tournament.objects.get(day=day)


def deal(*, boards: int, closes_at: datetime, **columns: Any) -> Tournament:
    with write_transaction():
        tournament = Tournament.objects.create(
            board_count=boards, secret=secrets.token_hex(32), **ending_at(closes_at), **columns
        )
        deal_boards(tournament)
    return tournament


def ending_at(closes_at: datetime) -> dict[str, datetime]:
    """The columns of a tournament that nobody has entered yet."""
    stops_at = closes_at + min(GRACE, datetime.max.replace(tzinfo=UTC) - closes_at)
    return {"closes_at": closes_at, "stops_at": stops_at, "sweep_at": closes_at}


def deal_boards(tournament: Tournament) -> None:
    """Each seed is drawn on its own, so that one deal's record says nothing of another."""
    Board.objects.bulk_create(
        Board(tournament=tournament, set_number=each, number=number, seed=secrets.token_hex(32))
        for each in range(GUESTS_SET, tournament.sets + 1)
        for number in range(1, tournament.board_count + 1)
    )


def find(tournament_id: UUID, player: Player, *, lock: bool = False) -> Tournament:
    tournaments = Tournament.objects.locked() if lock else Tournament.objects.all()
    found = tournaments.filter(pk=tournament_id).first()
    if found is None or (found.club_id and not is_member(player.pk, found.club_id)):
        raise not_found("tournament")
    return found
