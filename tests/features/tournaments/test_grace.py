"""A board begun in time has ten minutes more, in which the service is up."""

import pytest

from games.features.tournaments import closing, results
from games.features.tournaments.models import Entrant
from games.models import Uptime
from games.repair import audit
from games.scheduling import uptime
from tests.features.tournaments.playing import rows
from tests.support.boards import hold, in_days, settle, start_board
from tests.support.play import run_bots, service_was_up
from tests.support.quick import move_for_person, play_on


@pytest.fixture
def event(ada, club, clock):
    return hold(ada, club, boards=1, closes_at=in_days(1, clock.moment))


@pytest.fixture
def game(bo, event, clock):
    """Bo's board. It is his turn, par is played, and the close has just come."""
    run_bots(game := start_board(bo, event))
    settle()
    clock.advance(days=1)
    return game


def sweep_after(clock, *, up=True, **span):
    """The service has been up all that time, or else has only now come back."""
    clock.advance(**span)
    if up:
        Uptime.objects.update(seen_at=clock.moment)
    else:
        uptime.report()
    for _ in range(2):
        closing.advance()


def how_it_stands(player, event):
    shown = player.get(event)
    return shown["status"], shown["your_boards"][0]["outcome"]


def test_a_board_finished_within_ten_minutes_counts_and_the_close_follows(
    ada, bo, event, game, clock
):
    sweep_after(clock, minutes=9, seconds=59)
    assert how_it_stands(bo, event) == ("open", "playing")
    assert ada.refusal("POST", f"{event}/play") == (409, "tournament_not_open")
    assert (ada.get(event)["can_play"], bo.get(event)["can_play"]) == (False, True)
    assert start_board(bo, event) == game

    play_on(game)
    closing.advance()

    assert (how_it_stands(bo, event), rows(ada, event)[0][2]) == (("closed", "finished"), 1)
    assert audit.audit_features([]) == []


def test_after_ten_minutes_it_is_stopped(bo, event, game, clock):
    sweep_after(clock, minutes=10)

    assert how_it_stands(bo, event) == ("closed", "stopped")


@pytest.mark.parametrize("how", ["leave", "ban", "deletion"])
def test_the_close_waits_for_nobody_who_has_gone(ada, bo, club, event, game, clock, how):
    sweep_after(clock, minutes=1)
    assert ada.get(event)["status"] == "open"

    if how == "leave":
        bo.post(f"{game}/leave")
    elif how == "ban":
        ada.delete(f"/clubs/{club['id']}/members/{bo.id}?ban=true")
    else:
        bo.delete("/me")
    closing.advance()

    assert (ada.get(event)["status"], len(rows(ada, event))) == ("closed", how != "ban")
    assert audit.audit_features([]) == []


def test_staff_may_still_strike_and_the_entrant_plays_on(ada, bo, event, game, clock):
    sweep_after(clock, minutes=1)

    results.strike(entrant=Entrant.objects.get())
    play_on(game)
    closing.advance()

    assert (how_it_stands(bo, event), rows(ada, event)) == (("closed", "finished"), [])


def test_an_outage_stops_no_board_and_gives_ten_minutes_afresh(bo, event, game, clock):
    clock.advance(hours=2)
    closing.advance()  # with no web process yet

    sweep_after(clock, seconds=5, up=False)
    sweep_after(clock, minutes=9, seconds=59)
    assert how_it_stands(bo, event) == ("open", "playing")
    sweep_after(clock, seconds=1)
    assert how_it_stands(bo, event) == ("closed", "stopped")


def test_a_board_that_ends_after_an_outage_and_before_any_sweep_counts(
    bo, event, game, clock, monkeypatch
):
    clock.advance(hours=2)
    monkeypatch.setattr("tests.support.play.service_was_up", uptime.report)

    play_on(game)
    closing.advance()

    assert how_it_stands(bo, event) == ("closed", "finished")
    assert audit.audit_features([]) == []


def test_bots_that_were_away_are_an_outage_too(bo, event, game, clock):
    service_was_up()
    move_for_person(game)

    sweep_after(clock, minutes=15)
    play_on(game)
    closing.advance()

    assert how_it_stands(bo, event) == ("closed", "finished")


def test_a_service_that_keeps_restarting_still_closes(bo, event, game, clock):
    seen = []
    for _ in range(4):
        sweep_after(clock, minutes=10, up=False)
        seen.append(bo.get(event)["status"])

    assert seen == ["open", "open", "open", "closed"]
