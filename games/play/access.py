"""Who may read a game, and who may move in it. It is decided afresh each time."""

from uuid import UUID

from django.db.models import Q, QuerySet

from clubs.membership.clubs import is_member
from clubs.models import Player
from common.problems import Problem, not_found
from games.engine.seats import Seat
from games.hooks import Dealer
from games.models import Game
from games.store.loading import GameRow, game_row
from games.store.table import Table

SEALED = "This is a board of a tournament. Its cards and scores are sealed until that closes."


def games_of(player: Player, *, unfinished: bool = False) -> QuerySet[Game]:
    """The games that the player has sat at, those they left included."""
    only = {"sitters__unfinished": True} if unfinished else {}
    return Game.objects.filter(sitters__player=player, sitters__latest=True, **only)


def is_party(table: Table | GameRow, player_id: UUID) -> bool:
    """Whether the player has sat here or reserved a seat, and so may read it without a club."""
    return str(player_id) in table.names


def readable(game_id: UUID, player: Player) -> Table:
    """An outsider gets 404, even for a game that is damaged."""
    row = game_row(game_id)
    if row and (is_party(row, player.pk) or is_member(player.pk, row.game.club_id)):
        return row.table()
    if row and any(dealer.opens_to(row.game, player) for dealer in Dealer.all()):
        return row.table()
    raise not_found("game")


def is_sealed(game: Game) -> bool:
    """Whether its cards and scores are kept from staff."""
    return any(dealer.seals(game) for dealer in Dealer.all())


def unsealed(games: QuerySet[Game]) -> QuerySet[Game]:
    return games.exclude(Q(*(dealer.sealed() for dealer in Dealer.all()), _connector=Q.OR))


def require_unsealed(game: Game) -> None:
    if is_sealed(game):
        raise Problem("forbidden", SEALED, "shared_deal")


def require_host(table: Table, player: Player, to_do: str) -> None:
    require_seat(table, player)
    if table.state.host != str(player.pk):
        raise Problem("forbidden", f"Only the table's host {to_do}.", "not_host")


def require_seat(table: Table, player: Player) -> Seat:
    """The player's seat at a table that they may read."""
    if seat := table.state.seat_of(str(player.pk)):
        return seat
    if table.state.reservation_of(str(player.pk)):
        raise Problem("forbidden", "You take your seat at the next deal.", "seat_reserved")
    if not table.state.has_sat(str(player.pk)):
        raise Problem(
            "forbidden", "You are watching this game: you have no seat in it.", "watching"
        )
    if table.state.over:
        raise Problem("game_over", "This game is over.")
    raise Problem("forbidden", "You left this game, and a bot has your seat.", "left_game")
