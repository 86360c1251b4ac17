"""Tables that people join by a code."""

from uuid import UUID

from clubs.accounts.accounts import lock_player
from clubs.models import Player
from common import codes, limits
from common.db import write_transaction
from common.problems import Problem, invalid, not_found
from games.engine.commands import FreeSeat, Start, TakeSeat
from games.engine.seating import check_seats_change
from games.engine.seats import Seat
from games.lobby import seating
from games.lobby.models import Removal, TableCode
from games.models import Game
from games.play.access import readable, require_host, require_seat
from games.play.changes import locked
from games.store.loading import load
from games.store.table import Table

#: Six characters make 729 million codes, and tries are limited.
CODE_LENGTH = 6


def give_code(game: Game) -> None:
    """In the transaction that opens the table."""
    is_new = False
    while not is_new:
        code = codes.new_code(CODE_LENGTH)
        _, is_new = TableCode.objects.get_or_create(code=code, defaults={"game_id": game.pk})
    game.labels = game.labels | {"code": code}
    game.save(update_fields=["labels"])


def find(*, code: str) -> Table:
    table = load(_game_of(code))
    assert table is not None
    return table


def join(*, code: str, player: Player, seat: Seat | None = None) -> Table:
    with write_transaction():
        lock_player(player)
        with locked(_game_of(code)) as table:
            if table.state.over:
                raise _no_such_code()
            seating.seat_player(table, player, seat)
    return table


def sit(*, game_id: UUID, player: Player, seat: Seat) -> Table:
    readable(game_id, player)
    with locked(game_id) as table:
        moving = require_seat(table, player) != seat
        _require_waiting(table)
        if moving:
            check_seats_change(table.state)
            seating.choose_seat(table, player.pk, seat)
            limits.SEAT_CHANGES.spend(player.pk)
            table.perform(TakeSeat(seat, str(player.pk)))
    return table


def start(*, game_id: UUID, host: Player) -> Table:
    readable(game_id, host)
    with locked(game_id) as table:
        require_host(table, host, "starts the game")
        table.perform(Start())
    return table


def remove(*, game_id: UUID, host: Player, player_id: UUID) -> None:
    readable(game_id, host)
    with locked(game_id) as table:
        require_host(table, host, "removes a player")
        reserved = table.state.reservation_of(str(player_id))
        if Removal.objects.filter(game=game_id, player=player_id).exists():
            return
        if not reserved:
            _require_waiting(table)
        if player_id == host.pk:
            raise invalid("player_id", "You cannot remove yourself. Leave instead.", "yourself")
        seat = reserved or table.state.seat_of(str(player_id))
        if seat is None:
            raise not_found("player at this table")
        table.perform(FreeSeat(seat))
        Removal.objects.create(game_id=game_id, player_id=player_id)


def _game_of(code: str) -> UUID:
    found = TableCode.objects.filter(code=codes.as_stored(code)).first()
    if found is None:
        raise _no_such_code()
    return found.game_id


def _no_such_code() -> Problem:
    return Problem(
        "not_found", "No table has that code. A code ends with its game.", "no_such", what="table"
    )


def _require_waiting(table: Table) -> None:
    if table.state.over:
        raise Problem("game_over", "This game is over.")
    if table.state.status != "waiting" or table.state.settings.mode != "table":
        raise Problem("wrong_phase", "Seats change only at a table that is waiting.")
