"""A board as a game: opening it for an entrant, or for par."""

from dataclasses import replace
from functools import lru_cache
from uuid import UUID

from django.db.models import F
from django.utils import timezone

from clubs.models import Player
from clubs.services.accounts import lock_player
from common.api.json import show_time
from common.db import write_transaction
from common.problems import Problem
from games.engine.commands import CreateGame
from games.engine.presets import PRESETS
from games.engine.rules import Rules
from games.engine.settings import Pace, Settings
from games.engine.state import State
from games.models import Game
from games.services import tables
from games.services.access import readable
from games.services.changes import save
from games.store.table import Table
from games.tournaments import results, schedule
from games.tournaments.models import LABEL, Attempt, Board, Entrant, Tournament


def rules_of(preset: str) -> Rules:
    """One hand, in which each bag costs what it would in a long game."""
    return replace(
        PRESETS[preset].rules,
        blind_nil=False,
        blind_nil_behind=0,
        max_hands=1,
        bag_limit=1,
        bag_penalty=10,
    )


def play(*, tournament_id: UUID, player: Player) -> Table:
    """The player's unfinished board, or else their next."""
    with write_transaction():
        player = lock_player(player)
        _check_open(schedule.find(tournament_id, player))
        theirs = Attempt.objects.filter(entrant__tournament=tournament_id, entrant__player=player)
        last = theirs.select_related("entrant").annotate(lost=F("game__set_aside")).last()
        before = readable(last.pk, player) if last and not last.lost else None
        if before and not before.state.over:
            return before

        tournament = Tournament.objects.locked().get(pk=tournament_id)
        _check_open(tournament)  # again, so that the close finds every board that was begun
        board = tournament.boards.filter(number=last.board + 1 if last else 1).first()
        if board is None:
            raise Problem("no_boards_left", "You have had every board of this tournament.")
        if last and last.lost:
            results.stop(tournament, last.pk)
        table = new_game(board, player)
        table.perform(creation(board, before.state.settings.pace if before else Settings.pace))
        tables.take_seat(table, "south", player, capped=False)
        begin(last.entrant if last else enter(tournament, player), board, table)
        return table


def _check_open(tournament: Tournament) -> None:
    now = timezone.now()
    if now < tournament.opens_at:
        detail = f"This tournament opens at {show_time(tournament.opens_at)}."
        raise Problem("tournament_not_open", detail)
    if now >= tournament.closes_at or tournament.closed_at:
        detail = f"This tournament closed at {show_time(tournament.closes_at)}."
        raise Problem("tournament_not_open", detail)


def enter(tournament: Tournament, player: Player) -> Entrant:
    """The caller holds the tournament's lock."""
    entrant = tournament.entrants.create(
        player=player, number=tournament.entered, ranked=not player.guest
    )
    if not tournament.entered:  # par waits for an entrant, so that an idle server stays idle
        tournament.sweep_at = timezone.now()
    tournament.entered += 1
    tournament.ranked += entrant.ranked
    tournament.save(update_fields=["entered", "ranked", "sweep_at"])
    return entrant


def new_game(board: Board, player: Player | None = None) -> Table:
    """With no events yet. It has no club, since a club's members could watch it."""
    labels = {LABEL: {"id": str(board.tournament_id), "board": board.number}}
    return Table(Game(creator=player, labels=labels), State(), {})


def creation(board: Board, pace: Pace) -> CreateGame:
    rules = rules_of(board.tournament.preset)
    settings = Settings("duplicate", rules, bot_level="expert", pace=pace, hints=False)
    return CreateGame(settings, board.dealer, board.seed)


def begin(entrant: Entrant, board: Board, table: Table) -> None:
    """Save an entrant's new game. The caller holds the tournament's lock."""
    save([table])
    entrant.attempts.create(
        game=table.game,
        tournament=board.tournament,
        board=board.number,
        revision=results.next_revision(board.tournament),
    )


def begin_par(board: Board, table: Table) -> None:
    """Save a new game with nobody at it. The caller holds the tournament's lock."""
    save([table])
    board.par_game = table.game
    board.save(update_fields=["par_game"])


@lru_cache(maxsize=4096)  # it is asked for each move of a bot, and never changes
def bot_secret(game_id: UUID) -> str:
    """The same for every game of one board, par's included, and unrelated to its deal."""
    label = Game.objects.values_list("labels", flat=True).get(pk=game_id)[LABEL]
    secret = Tournament.objects.values_list("secret", flat=True).get(pk=label["id"])
    return f"{secret}:{label['board']}"
