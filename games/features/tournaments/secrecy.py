"""Who may see what of a tournament before it closes."""

from django.db.models import Q, QuerySet

from clubs.models import Player
from common.problems import Problem, not_found
from games.features.tournaments.models import FIRST_SET, LABEL, Attempt, Board, Outcome, Tournament
from games.models import Game


def sees_others_figures(tournament: Tournament, player: Player) -> bool:
    """A guest's boards do not count, since a guest may register and play the ranked ones."""
    ranked_deals = _attempts(tournament, player).filter(entrant__as_guest=False)
    used_up = ranked_deals.exclude(outcome=Outcome.PLAYING)
    return bool(tournament.closed_at) or used_up.count() == tournament.board_count


def deal_to_show(
    tournament: Tournament, player: Player, number: int, set_number: int | None
) -> Board:
    """The deal whose results the player asks for: with no set, their own or else the first."""
    if not 1 <= number <= tournament.board_count or (set_number or 0) > tournament.sets:
        raise not_found("board")
    if set_number is None:
        own = _attempts(tournament, player).filter(board=number).order_by("entrant__number")
        set_number = own.values_list("deal__set_number", flat=True).last()
    deals = tournament.boards.filter(number=number)
    deal = deals.filter(set_number=FIRST_SET if set_number is None else set_number).first()
    if deal is None:
        raise not_found("board")
    if not _sees_results(tournament, player, deal):
        detail = (
            f"Until the close, a deal's results on board {number} are for those who finished it."
        )
        raise Problem("forbidden", detail, "results_hidden")
    return deal


def opens_to(game: Game, player: Player) -> bool:
    """Par's game is one of its deal's results. Another entrant's waits for the close."""
    label = game.labels[LABEL]
    tournament = Tournament.objects.visible_to(player).filter(pk=label["id"]).first()
    if tournament is None or game.status not in ("finished", "abandoned"):
        return False
    if tournament.closed_at:
        return True
    deal = Board.objects.filter(par_game=game.pk, par__isnull=False).first()
    return deal is not None and _sees_results(tournament, player, deal)


def is_open(game: Game) -> bool:
    """Whether the board's tournament has yet to close."""
    return Tournament.objects.filter(pk=game.labels[LABEL]["id"], closed_at=None).exists()


def games_of(tournaments: QuerySet[Tournament]) -> Q:
    """By their labels, since no row points to a game of par that had to be played again."""
    ids = [str(pk) for pk in tournaments.values_list("pk", flat=True)]
    return Q(("mode", "duplicate"), (f"labels__{LABEL}__id__in", ids))


def _sees_results(tournament: Tournament, player: Player, deal: Board) -> bool:
    finished = _attempts(tournament, player).filter(deal=deal, outcome=Outcome.FINISHED)
    return bool(tournament.closed_at) or finished.exists()


def _attempts(tournament: Tournament, player: Player) -> QuerySet[Attempt]:
    return Attempt.objects.filter(entrant__tournament=tournament, entrant__player=player)
