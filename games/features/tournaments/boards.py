"""A board as a game: opening it for an entrant, or for par."""

import secrets
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db.models import F, QuerySet
from django.utils import timezone

from clubs.accounts.accounts import lock_player
from clubs.models import Player
from common.api.json import show_time
from common.db import write_transaction
from common.problems import Problem
from games.engine.commands import CreateGame
from games.engine.settings import Pace, Settings
from games.engine.state import State
from games.features.tournaments import results, schedule
from games.features.tournaments.models import (
    FIRST_SET,
    GUESTS_SET,
    LABEL,
    Attempt,
    Board,
    Entrant,
    Tournament,
)
from games.features.tournaments.rules import rules_of
from games.models import Game
from games.play import tables
from games.play.access import readable
from games.play.changes import save
from games.store.table import Table


def play(*, tournament_id: UUID, player: Player) -> Table:
    """The player's unfinished board, or else their next."""
    with write_transaction():
        player = lock_player(player)
        last, before = _last_attempt(tournament_id, player), None
        if last:
            found = schedule.find(tournament_id, player)
            before = None if last.lost else readable(last.pk, player)
            if before and not before.state.over and not found.cancelled_at:
                return before

        # Checked under the lock, so that the close finds every board that was begun.
        tournament = schedule.find(tournament_id, player, lock=True)
        _check_open(tournament)
        if last and last.lost:
            results.stop(tournament, last.pk)
        if last and (player.guest or not last.entrant.as_guest):
            entrant, number = last.entrant, last.board + 1
        else:
            entrant, number = enter(tournament, player, again=last is not None), 1
        board = _draw(tournament, entrant, number)
        table = new_game(board, player)
        table.perform(creation(board, before.state.settings.pace if before else Settings.pace))
        tables.take_seat(table, "south", player, capped=False)
        begin(entrant, board, table)
        return table


def _last_attempt(tournament_id: UUID, player: Player) -> Any:
    """A newcomer costs one plain query, since many of them come at once."""
    entries = Entrant.objects.filter(tournament=tournament_id, player=player)
    if not entries.exists():
        return None
    theirs = Attempt.objects.filter(entrant__in=entries).annotate(lost=F("game__set_aside"))
    return theirs.select_related("entrant").order_by("entrant__number", "board").last()


def _check_open(tournament: Tournament) -> None:
    if tournament.begins_boards:
        return
    if tournament.cancelled_at:
        detail = "This tournament was cancelled."
    elif timezone.now() < tournament.opens_at:
        detail = f"This tournament opens at {show_time(tournament.opens_at)}."
    else:
        detail = f"This tournament closed at {show_time(tournament.closes_at)}."
    raise Problem("tournament_not_open", detail)


def enter(tournament: Tournament, player: Player, *, again: bool = False) -> Entrant:
    """The caller holds the tournament's lock. `again` is for a guest who has since registered."""
    latest = tournament.entrants.order_by("number").values_list("number", flat=True).last()
    tournament.entered += not again
    tournament.ranked += not player.guest
    tournament.save(update_fields=["entered", "ranked"])
    return tournament.entrants.create(
        player=player,
        number=0 if latest is None else latest + 1,
        as_guest=player.guest,
        ranked=not player.guest,
    )


def _draw(tournament: Tournament, entrant: Entrant, number: int) -> Board:
    """Afresh for each board, so that two who met one deal need not meet the next."""
    if number > tournament.board_count:
        raise Problem("no_boards_left", "You have had every board of this tournament.")
    drawn = GUESTS_SET if entrant.as_guest else FIRST_SET + secrets.randbelow(tournament.sets)
    board = tournament.boards.get(set_number=drawn, number=number)
    if board.par_asked_at is None:
        # Where their deals are certain, par starts on them all, so as to be there before they are.
        certain = entrant.as_guest or tournament.sets == 1
        deals = tournament.boards.filter(set_number=drawn)
        _ask_for_par(tournament, deals if certain else deals.filter(number=number))
    return board


def _ask_for_par(tournament: Tournament, deals: QuerySet[Board]) -> None:
    now = timezone.now()
    if deals.filter(par_asked_at=None).update(par_asked_at=now):
        tournament.sweep_at = now
        tournament.save(update_fields=["sweep_at"])


def new_game(board: Board, player: Player | None = None) -> Table:
    """With no events yet. It has no club, since a club's members could watch it."""
    labels = {LABEL: {"id": str(board.tournament_id), "board": board.number}}
    return Table(Game(creator=player, labels=labels), State(), {})


def creation(board: Board, pace: Pace) -> CreateGame:
    rules = rules_of(board.tournament.preset, board.tournament.options)
    settings = Settings("duplicate", rules, bot_level="expert", pace=pace, hints=False)
    return CreateGame(settings, board.dealer, board.seed)


def begin(entrant: Entrant, board: Board, table: Table) -> None:
    """Save an entrant's new game. The caller holds the tournament's lock."""
    save([table])
    entrant.attempts.create(
        game=table.game,
        tournament=board.tournament,
        board=board.number,
        deal=board,
        marks=results.new_mark(),
        revision=results.next_revision(board.tournament),
    )


def begin_par(board: Board, table: Table) -> None:
    """Save a new game with nobody at it. The caller holds the tournament's lock."""
    save([table])
    board.par_game, board.par_begun_at = table.game, timezone.now()
    board.save(update_fields=["par_game", "par_begun_at"])


# It is asked for at each move of a bot. A game's id is random, so not even a restore changes it.
@lru_cache(maxsize=4096)
def bot_secret(game_id: UUID) -> str | None:
    """The same for every game of one board, par's included, and unrelated to its deal."""
    label = Game.objects.values_list("labels", flat=True).get(pk=game_id).get(LABEL)
    if label is None:
        return None
    secret = Tournament.objects.values_list("secret", flat=True).get(pk=label["id"])
    return f"{secret}:{label['board']}"
