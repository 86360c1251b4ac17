"""Who may see what of a tournament before it closes."""

from django.db.models import QuerySet

from clubs.models import Player
from common.problems import Problem
from games.models import Game
from games.tournaments.models import LABEL, Attempt, Board, Outcome, Tournament


def sees_others_figures(tournament: Tournament, player: Player) -> bool:
    used_up = _attempts(tournament, player).exclude(outcome=Outcome.PLAYING)
    return bool(tournament.closed_at) or used_up.count() == tournament.board_count


def require_results(tournament: Tournament, player: Player, board: int) -> None:
    if not _sees_results(tournament, player, board):
        detail = f"Until the close, the results of board {board} are for those who finished it."
        raise Problem("forbidden", detail)


def opens_to(game: Game, player: Player) -> bool:
    """Par's game is one of its board's results. Another entrant's waits for the close."""
    label = game.labels[LABEL]
    tournament = Tournament.objects.visible_to(player).filter(pk=label["id"]).first()
    if tournament is None or game.status not in ("finished", "abandoned"):
        return False
    if tournament.closed_at:
        return True
    is_par = Board.objects.filter(par_game=game.pk, par__isnull=False).exists()
    return is_par and _sees_results(tournament, player, label["board"])


def is_open(game: Game) -> bool:
    """Whether the board's tournament has yet to close."""
    return Tournament.objects.filter(pk=game.labels[LABEL]["id"], closed_at=None).exists()


def _sees_results(tournament: Tournament, player: Player, board: int) -> bool:
    finished = _attempts(tournament, player).filter(board=board, outcome=Outcome.FINISHED)
    return bool(tournament.closed_at) or finished.exists()


def _attempts(tournament: Tournament, player: Player) -> QuerySet[Attempt]:
    return Attempt.objects.filter(entrant__tournament=tournament, entrant__player=player)
