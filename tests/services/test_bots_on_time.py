"""Bots move at the table's pace, once a turn, however their tasks arrive."""

import logging
from datetime import timedelta

import pytest

from games.services import schedule, sweeper
from tests.support.logs import moves_of, stored
from tests.support.play import game_id
from tests.support.quick import move_for_person, play_on, state_of, to_bid, to_play
from tests.support.timing import MILLISECOND, deadline_of, last_time, step_at

pytestmark = pytest.mark.django_db(transaction=True)
SECOND = timedelta(seconds=1)


def west_to_move(player, clock, pace="normal"):
    """A game in which South has just bid, and the move after it is a bot's."""
    game = player.solo()
    play_on(game, to_bid("south"))
    player.patch(game, pace=pace)
    clock.moment = last_time(game) + SECOND
    move_for_person(game)
    return game


def sweep(told):
    """One sweep, with the tasks that it queued."""
    told.tasks.clear()
    sweeper.sweep_games()
    return list(told.tasks)


@pytest.mark.parametrize(("pace", "pause"), [("normal", SECOND), ("fast", 0.3 * SECOND)])
def test_a_bot_moves_after_the_pause_and_not_before(ada, clock, told, pace, pause):
    game = west_to_move(ada, clock, pace)

    for seat in ("west", "north", "east"):
        task, due = told.tasks[-1], last_time(game) + pause
        assert (task.game, task.turn) == (game_id(game), state_of(game).turn_number)
        assert task.delay == pytest.approx(pause.total_seconds(), abs=0.1)
        assert step_at(game, clock, due - pause) == []
        assert step_at(game, clock, due - MILLISECOND) == []

        written = step_at(game, clock, due)

        moves = [(each.data["seat"], each.data["by"], each.at) for each in written if each.turn]
        assert moves == [(seat, "bot", due)]


def test_at_instant_pace_one_task_plays_up_to_the_person(ada, clock, told):
    game = west_to_move(ada, clock, "instant")
    assert told.tasks[-1].delay <= 0

    written = step_at(game, clock, clock.moment)

    assert [each.data["seat"] for each in written if each.turn] == ["west", "north", "east"]
    assert step_at(game, clock, clock.moment + 86_400 * SECOND) == []


def test_a_quicker_pace_brings_the_waiting_bot_forward(ada, clock, told):
    game = west_to_move(ada, clock)
    turn = state_of(game).turn_number
    told.tasks.clear()

    ada.patch(game, pace="instant")

    assert [(task.turn, task.delay <= 0) for task in told.tasks] == [(turn, True)]
    assert step_at(game, clock, clock.moment)


def test_a_slower_pace_holds_back_the_task_already_queued(ada, clock, told):
    game = west_to_move(ada, clock, "fast")
    started = last_time(game)

    ada.patch(game, pace="normal")

    assert step_at(game, clock, started + 0.3 * SECOND) == []
    assert told.tasks[-1].delay == pytest.approx(1, abs=0.1)
    assert step_at(game, clock, started + SECOND)


def test_a_late_task_makes_one_move_and_a_repeat_makes_none(ada, clock, told):
    game = west_to_move(ada, clock)
    turn = state_of(game).turn_number

    for _ in range(3):
        clock.advance(hours=1)
        schedule.step(game_id(game), turn)

    assert moves_of(game)[-1]["turn"] == turn


def test_a_task_for_a_turn_to_come_or_a_game_that_ended_does_nothing(ada, clock, told):
    game = west_to_move(ada, clock)
    before = state_of(game)
    clock.advance(hours=1)

    schedule.step(game_id(game), before.turn_number + 1)
    assert state_of(game) == before

    ada.post(f"{game}/leave")
    assert step_at(game, clock, clock.moment + SECOND) == []


def test_the_sweeper_replaces_a_lost_task_until_one_gets_through(ada, clock, told):
    game = west_to_move(ada, clock)
    turn = state_of(game).turn_number
    assert sweep(told) == []

    for _ in range(2):
        clock.advance(seconds=10)
        (task,) = sweep(told)
        assert (task.game, task.turn) == (game_id(game), turn)
        assert sweep(told) == [], "The task that was just queued gets time to run."

    schedule.step(task.game, task.turn)
    assert moves_of(game)[-1]["turn"] == turn
    assert sweep(told) == []


def test_the_sweeper_finds_a_clock_as_it_runs_out(ada, clock, told):
    game = ada.solo(turn_seconds=30)
    play_on(game, to_play("south"))
    view = ada.get(game)

    clock.moment = deadline_of(view) - SECOND
    assert sweep(told) == []
    clock.moment = deadline_of(view)
    assert [task.turn for task in sweep(told)] == [view["turn"]["number"]]


def test_the_sweeper_forgets_a_game_that_is_over(ada, clock, told):
    ada.post(f"{west_to_move(ada, clock)}/leave")
    clock.advance(days=400)

    assert sweep(told) == []


def test_one_game_that_raises_does_not_hold_up_the_rest(ada, clock, told, monkeypatch, caplog):
    first, broken, last = (west_to_move(ada, clock) for _ in range(3))
    versions = {game: stored(game).count() for game in (first, broken, last)}
    step = schedule.step

    def step_or_raise(which, *more):
        if which == game_id(broken):
            raise RuntimeError("This game is broken.")
        step(which, *more)

    monkeypatch.setattr(schedule, "step", step_or_raise)
    # With the broker away the sweeper moves the games itself, one after another.
    monkeypatch.setattr("games.notify.queue_step", lambda *task, **options: False)
    clock.advance(seconds=10)

    sweeper.sweep_games()

    assert [stored(game).count() > was for game, was in versions.items()] == [True, False, True]
    errors = [record for record in caplog.records if record.levelno == logging.ERROR]
    assert [record.game for record in errors] == [str(game_id(broken))]
