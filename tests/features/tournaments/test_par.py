"""Whose par is played next."""

import pytest

from games.features.tournaments import closing
from games.features.tournaments.models import Board
from games.models import Game
from tests.features.tournaments.playing import close
from tests.support.boards import hold, start_board


@pytest.fixture
def flood(cy, dice_boards, clock):
    """One guest's tournaments, each in a club of its own. They close before any other."""
    events = [hold(cy, cy.found_club(), boards=24, closes_at=soon(clock)) for _ in range(3)]
    for event in events:
        start_board(cy, event)
    return events


def soon(clock):
    return clock.moment.replace(hour=23, minute=59, second=59).isoformat()


def next_pars(clock, seconds=1):
    """Sweep, and give the tournaments whose pars were begun, which are then taken as played."""
    clock.advance(seconds=seconds)
    closing.advance()
    closing.advance()
    begun = Board.objects.filter(par=None, par_game__isnull=False)
    events = [f"/tournaments/{board.tournament_id}" for board in begun]
    begun.update(par=0)
    return events


@pytest.fixture
def clock(clock):
    clock.moment = clock.moment.replace(hour=12)
    return clock


def enter_the_daily(player):
    start_board(player, daily := f"/tournaments/{player.get('/tournaments/daily')['id']}")
    return daily


def test_the_daily_goes_first(ada, flood, clock):
    assert len(next_pars(clock)) == 2
    daily = enter_the_daily(ada)

    assert [next_pars(clock) for _ in range(3)] == [[daily, daily]] * 3
    assert set(next_pars(clock)) < set(flood)


def test_a_busy_daily_still_lets_the_clubs_in(ada, flood, clock):
    daily = enter_the_daily(ada)

    assert [next_pars(clock, seconds=15).count(daily) for _ in range(3)] == [2, 1, 2]


def test_makers_take_turns_however_many_tournaments_they_make(ada, club, flood, clock):
    next_pars(clock)
    start_board(ada, event := hold(ada, club, boards=2))

    assert (next_pars(clock) + next_pars(clock)).count(event) == 2


def test_pars_that_are_stuck_do_not_keep_the_rest_waiting_for_good(flood, clock):
    closing.advance()

    assert len(next_pars(clock, seconds=301)) == 4


def test_a_tournament_that_nobody_entered_closes_with_no_par(ada, event, clock):
    close(clock)

    assert (ada.get(event)["status"], Game.objects.count()) == ("closed", 0)
    assert ada.get(f"{event}/boards/1")["par"] is None
