"""A club's tournament that has closed."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from random import SystemRandom

from django.utils import timezone

from clubs.models import Club, Player
from games.demo.scripted import ScriptedGame
from games.engine.commands import MakeBid
from games.engine.rules import Bid
from games.features.tournaments import boards, closing, schedule
from games.features.tournaments.models import FIRST_SET, GUESTS_SET, Board, Entrant, Tournament

BOARDS = 3
_RANDOM = SystemRandom()


def hold(club: Club, players: Sequence[Player]) -> None:
    """The first of the players made it, and the last had time for only one board."""
    opens_at = timezone.now() - timedelta(days=6)
    tournament = schedule.deal(
        name="Midweek Duplicate",
        club=club,
        creator=players[0],
        preset="standard",
        boards=BOARDS,
        created_at=opens_at,
        opens_at=opens_at,
        closes_at=opens_at + timedelta(days=2),
    )
    for board in tournament.boards.all():
        par = _open(board, None, opens_at)
        boards.begin_par(board, par.table)
        par.finish()
    for number, player in enumerate(players, 1):
        entrant = boards.enter(tournament, player)
        entrant.entered_at = opens_at + timedelta(hours=5 * number)
        entrant.save()
        their_set = GUESTS_SET if entrant.as_guest else FIRST_SET
        dealt = list(tournament.boards.filter(set_number=their_set).order_by("number"))
        for board in dealt[:1] if player is players[-1] else dealt:
            _play(entrant, board)
    closing.settle(tournament.pk)
    Tournament.objects.filter(pk=tournament.pk).update(closed_at=tournament.closes_at)


def _open(board: Board, player: Player | None, start: datetime) -> ScriptedGame:
    """With casual bots, so that the demo need not wait for the expert to compile."""
    creation = boards.creation(board, "normal")
    settings = replace(creation.settings, bot_level="casual")
    table, people = boards.new_game(board, player), [player] if player else []
    return ScriptedGame(table, replace(creation, settings=settings), people, start)


def _play(entrant: Entrant, board: Board) -> None:
    game = _open(board, entrant.player, entrant.entered_at + timedelta(minutes=10 * board.number))
    boards.begin(entrant, board, game.table)
    while game.state.to_move != "south":
        game.play(moves=1)
    # A bot would bid alike for everyone, and all would tie.
    game.perform(MakeBid("south", Bid(_RANDOM.randint(1, 5))))
    game.finish()
