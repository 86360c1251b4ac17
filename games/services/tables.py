"""Opening a table, sitting down at one, and ending one from outside."""

import secrets
from hashlib import sha256
from uuid import UUID

import orjson

from clubs.models import Player
from clubs.services.accounts import lock_player
from clubs.services.clubs import is_member
from common import limits
from common.db import write_transaction
from common.problems import Problem
from games.engine.codec import encode_rules
from games.engine.commands import Abandon, CreateGame, FreeSeat, Leave, ReserveSeat, TakeSeat
from games.engine.seats import SEATS, Seat
from games.engine.settings import Settings
from games.engine.state import State
from games.models import Game, Sitter
from games.services.access import readable
from games.services.changes import locked, save
from games.store.table import Table


def create_game(
    *, host: Player, settings: Settings, club_id: UUID | None = None, idempotency_key: str = ""
) -> Table:
    """A new table with `host` at South; or, for a key seen before, the table that it made."""
    digest = _digest(settings, club_id)
    with write_transaction():
        lock_player(host)
        if made := already_created(host, idempotency_key, digest):
            return made
        game = Game(club_id=club_id, idempotency_key=idempotency_key, request_digest=digest)
        return open_table(game, host, settings)


def _digest(settings: Settings, club_id: UUID | None) -> str:
    """Of the rules in their stored form, so that a key still matches after an upgrade."""
    asked = vars(settings) | {"rules": encode_rules(settings.rules)[1]}
    for name in ("hints", "queued", "rated", "pairs"):  # the first release had none of them
        if asked[name] == getattr(Settings, name):
            del asked[name]
    return sha256(orjson.dumps([asked, club_id], option=orjson.OPT_SORT_KEYS)).hexdigest()


def already_created(host: Player, key: str, digest: str) -> Table | None:
    """The table that this key made. The caller holds the host's lock."""
    game = host.created_games.filter(idempotency_key=key).first() if key else None
    if game and game.request_digest != digest:
        raise Problem("idempotency_key_reused", "That key was first sent with other settings.")
    return readable(game.pk, host) if game else None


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
    table.perform(CreateGame(settings, first_dealer=secrets.choice(SEATS)))
    return table


def take_seat(table: Table, seat: Seat, player: Player, *, capped: bool = True) -> None:
    """Sit down at a table that is waiting, or reserve the seat at one in play."""
    if capped:
        check_room_for_a_game(player)
    kind = TakeSeat if table.state.status == "waiting" else ReserveSeat
    table.perform(kind(seat, str(player.pk)))
    table.names[str(player.pk)] = player.display_name


def check_room_for_a_game(player: Player) -> None:
    limits.UNFINISHED_GAMES.check(lambda: len(unfinished_games(player)))


def leaving(table: Table, player: Player) -> Leave | FreeSeat | None:
    """The command that gives up the player's seat or reservation, if they have either."""
    if seat := table.state.reservation_of(str(player.pk)):
        return FreeSeat(seat)
    seat = table.state.seat_of(str(player.pk))
    return Leave(seat) if seat else None


def unfinished_games(player: Player) -> list[UUID]:
    """The games in which the player still has a seat or a reservation."""
    held = Sitter.objects.filter(player=player, unfinished=True, until_seq=None)
    return list(held.values_list("game", flat=True))


def end_game(*, game_id: UUID) -> Table:
    """For staff: abandon a stuck table. Like everything else, it is an event in the log."""
    with locked(game_id) as table:
        table.perform(Abandon("ended_by_admin"))
    return table
