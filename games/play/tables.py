"""Opening a table, sitting down at one, and ending one from outside."""

import secrets
from uuid import UUID

from django.db.models import QuerySet

from clubs.accounts.accounts import lock_player
from clubs.membership.clubs import is_member
from clubs.models import Player
from common import limits
from common.db import write_transaction
from common.history import Change, because
from common.problems import Problem
from games.engine.commands import Abandon, CreateGame, FreeSeat, Leave, ReserveSeat, TakeSeat
from games.engine.seats import SEATS, Seat
from games.engine.settings import MODES, Settings
from games.engine.state import State
from games.models import Game, Sitter
from games.play.changes import locked, save
from games.store.table import Table


def create_game(*, host: Player, settings: Settings, club_id: UUID | None = None) -> Table:
    """A new table with `host` at South."""
    with write_transaction():
        lock_player(host)
        return open_table(Game(club_id=club_id), host, settings)


def open_table(game: Game, host: Player, settings: Settings, seat: Seat = "south") -> Table:
    """Write a new game's first events. The caller holds the host's lock."""
    if game.club_id and not is_member(host.pk, game.club_id):
        raise Problem("not_a_member", "You are not a member of that club.")
    limits.NEW_GAMES.spend(host.pk)
    game.creator = host
    table = new_table(game, settings)
    take_seat(table, seat, host)
    save([table])
    return table


def new_table(game: Game, settings: Settings) -> Table:
    """Not yet saved, and with nobody at it."""
    table = Table(game, State(), {})
    chosen = settings.opening and settings.opening.dealer
    table.perform(CreateGame(settings, first_dealer=chosen or secrets.choice(SEATS)))
    return table


def take_seat(table: Table, seat: Seat, player: Player, *, capped: bool = True) -> None:
    """Sit down at a table that is waiting, or reserve the seat at one in play."""
    if capped:
        check_room_for_a_game(player)
    kind = TakeSeat if table.state.status == "waiting" else ReserveSeat
    table.perform(kind(seat, str(player.pk)))
    table.names[str(player.pk)] = player.display_name
    table.metadata[str(player.pk)] = player.metadata


def check_room_for_a_game(player: Player) -> None:
    uncounted = [mode for mode, terms in MODES.items() if terms.shared_deal]
    limits.UNFINISHED_GAMES.check(
        lambda: _seats_held(player).exclude(game__mode__in=uncounted).count()
    )


def leaving(table: Table, player: Player) -> Leave | FreeSeat | None:
    """The command that gives up the player's seat or reservation, if they have either."""
    if seat := table.state.reservation_of(str(player.pk)):
        return FreeSeat(seat)
    seat = table.state.seat_of(str(player.pk))
    return Leave(seat) if seat else None


def unfinished_games(player: Player) -> list[UUID]:
    """The games in which the player still has a seat or a reservation."""
    return list(_seats_held(player).values_list("game", flat=True))


def _seats_held(player: Player) -> QuerySet[Sitter]:
    return Sitter.objects.filter(player=player, unfinished=True, until_seq=None)


def end_game(*, game_id: UUID, reason: str = "") -> Change:
    """For staff: abandon a stuck table. Like everything else, it is an event in the log."""
    with locked(game_id) as table:
        table.perform(Abandon("ended_by_admin"))
    return Change("Ended.", because(reason))
