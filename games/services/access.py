"""Who may read a game, and who may move in it. It is decided afresh each time."""

from uuid import UUID

from django.db.models import Q, QuerySet

from clubs.models import Player
from clubs.services.clubs import is_member
from common.problems import Problem, not_found
from games.engine.seats import Seat
from games.models import Game
from games.store import log
from games.store.log import Table


def games_of(player: Player) -> QuerySet[Game]:
    """The games that the player has sat at, those they left included."""
    return Game.objects.filter(Q(host=player) | Q(partner=player))


def has_sat(game: Game, player_id: UUID) -> bool:
    return player_id in (game.host_id, game.partner_id)


def may_read(game: Game, player_id: UUID) -> bool:
    return has_sat(game, player_id) or is_member(player_id, game.club_id)


def readable(game_id: UUID, player: Player) -> Table:
    table = log.load(game_id)
    if table is None or not may_read(table.game, player.pk):
        raise not_found("game")
    return table


def require_seat(table: Table, player: Player) -> Seat:
    """The player's seat: 403 for a spectator, and 404 for an outsider."""
    if seat := table.state.seat_of(str(player.pk)):
        return seat
    if not may_read(table.game, player.pk):
        raise not_found("game")
    if not has_sat(table.game, player.pk):
        raise Problem("forbidden", "You are watching this game: you have no seat in it.")
    if table.state.over:
        raise Problem("game_over", "This game is over.")
    raise Problem("forbidden", "You left this game, and a bot has your seat.")
