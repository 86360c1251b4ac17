"""Seating the operator's players at a table."""

from collections.abc import Mapping
from dataclasses import replace
from uuid import UUID

from clubs.accounts.accounts import holding
from clubs.membership.clubs import is_member
from clubs.models import Club, Player
from common.history import Program
from common.problems import Problem, invalid
from games.engine.seats import SEATS, Seat
from games.engine.settings import Settings
from games.features.service.models import GameMetadata
from games.lobby import arranging
from games.models import Game
from games.people.staff import may_manage
from games.store.table import Table


def open_game(
    *,
    seats: Mapping[Seat, UUID],
    settings: Settings,
    club_id: UUID | None,
    rated: bool,
    metadata: str | None,
    by: Program,
) -> Table:
    """Blocks are not looked at, since a refusal would tell the operator who blocks whom."""
    if club_id and not Club.objects.filter(pk=club_id, archived_at=None).exists():
        raise invalid("club", "No open club has that id.", "no_such_row")
    with holding(seats.values()):
        found = Player.objects.filter(is_active=True).in_bulk(list(seats.values()))
        people: dict[Seat, Player] = {}
        for seat in (each for each in SEATS if each in seats):
            people[seat] = _fit_to_sit(found.get(seats[seat]), seat, rated=rated, by=by)
            if club_id and not is_member(seats[seat], club_id):
                raise Problem("not_a_member", f"The player at {seat} is not in that club.")
        if rated:
            settings = arranging.rated(settings, seats)
            settings = replace(settings, rules=arranging.bounded(settings.rules))
        table = arranging.arrange(Game(club_id=club_id), settings, people)
        if metadata:
            GameMetadata.objects.create(game=table.game, text=metadata)
    return table


def _fit_to_sit(player: Player | None, seat: Seat, *, rated: bool, by: Program) -> Player:
    field = f"seats.{seat}"
    if player is None:
        raise invalid(field, "No active player has that id.", "no_such_row")
    if not may_manage(by, player):
        raise Problem("forbidden", "A key cannot seat a member of staff.", "staff_account")
    if player.suspended:
        raise invalid(field, "That player is suspended.", "player_suspended")
    if rated and player.guest:
        raise invalid(field, "A guest cannot play a rated game.", "not_registered")
    return player
