"""Playing boards through the services, which is quicker than through the API."""

from games.features.tournaments import results
from games.features.tournaments.models import Outcome, Tournament
from tests.support.boards import settle, start_board
from tests.support.play import game_id
from tests.support.quick import play_on


def finish(player, event):
    """Bid 3 and play the first legal card, through the player's next board."""
    game = start_board(player, event)
    play_on(game)
    return game


def score(player, event, points):
    """Use up the player's next board, and store it as finished with these points."""
    game = start_board(player, event)
    player.post(f"{game}/leave")
    result = results.Result(Outcome.FINISHED, points)
    results.write(Tournament.objects.get(pk=game_id(event)), game_id(game), result)


def set_pars(event, *pars):
    settle()
    tournament = Tournament.objects.get(pk=game_id(event))
    for number, par in enumerate(pars, 1):
        for board in tournament.boards.filter(number=number):
            results.write_par(tournament, board, par)


def close(clock):
    clock.advance(days=3)
    settle()


def use_up(player, event, boards):
    for _ in range(boards):
        player.post(f"{start_board(player, event)}/leave")


def rows(viewer, event, **params):
    """The standings, each as a name, a rank, the boards played, a percent and against par."""
    names = ("rank", "played", "percent", "against_par")
    return [
        (row["player"]["display_name"], *(row[name] for name in names))
        for row in viewer.all_of(f"{event}/standings", **params)
    ]
