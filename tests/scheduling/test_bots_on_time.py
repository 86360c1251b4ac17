"""Bots move at the table's pace, once a turn, however their tasks arrive."""

from datetime import timedelta
from uuid import uuid4

import pytest

from games.bots import levels
from games.bots.players.casual import Casual
from games.engine.events import to_millis
from games.scheduling import schedule, tasks
from tests.admin.tables import play_on as skip_to
from tests.support.logs import moves_of, row_of, stored
from tests.support.play import game_id
from tests.support.quick import move_for_person, play_on, state_of, to_bid
from tests.support.timing import MILLISECOND, last_time, step_at

pytestmark = pytest.mark.django_db(transaction=True)
SECOND = timedelta(seconds=1)


def west_to_move(player, clock, pace="normal", **settings):
    """A game in which South has just bid, and the move after it is a bot's."""
    game = player.solo(**settings)
    play_on(game, to_bid("south"))
    player.patch(game, pace=pace)
    clock.moment = last_time(game) + SECOND
    move_for_person(game)
    return game


@pytest.mark.parametrize(("pace", "pause"), [("normal", SECOND), ("fast", 0.3 * SECOND)])
def test_a_bot_moves_after_the_pause_and_not_before(ada, clock, pace, pause):
    game = west_to_move(ada, clock, pace)

    for seat in ("west", "north", "east"):
        due = last_time(game) + pause
        assert row_of(game).get().sweep_at == due
        assert step_at(game, clock, due - pause) == []
        assert step_at(game, clock, due - MILLISECOND) == []

        written = step_at(game, clock, due)

        moves = [(each.data["seat"], each.data["by"], each.at) for each in written if each.turn]
        assert moves == [(seat, "bot", due)]


def test_at_instant_pace_one_task_plays_up_to_the_person(ada, clock):
    game = west_to_move(ada, clock, "instant")

    written = step_at(game, clock, clock.moment)

    assert [each.data["seat"] for each in written if each.turn] == ["west", "north", "east"]
    assert step_at(game, clock, clock.moment + 86_400 * SECOND) == []


def test_a_quicker_pace_brings_the_waiting_bot_forward(ada, clock):
    game = west_to_move(ada, clock)

    ada.patch(game, pace="instant")

    assert row_of(game).get().sweep_at <= clock.moment
    assert step_at(game, clock, clock.moment)


def test_a_slower_pace_holds_back_the_waiting_bot(ada, clock):
    game = west_to_move(ada, clock, "fast")
    started = last_time(game)

    ada.patch(game, pace="normal")

    assert step_at(game, clock, started + 0.3 * SECOND) == []
    assert step_at(game, clock, started + SECOND)


def test_a_late_task_makes_one_move_and_a_repeat_makes_none(ada, clock):
    game = west_to_move(ada, clock)
    turn = state_of(game).turn_number
    clock.advance(hours=1)

    for _ in range(3):
        tasks.play_due([str(game_id(game))])

    assert moves_of(game)[-1]["turn"] == turn


def test_a_task_for_a_game_that_ended_or_never_was_does_nothing(ada, clock):
    game = west_to_move(ada, clock)
    ada.post(f"{game}/leave")

    schedule.play_due([uuid4()])

    assert step_at(game, clock, clock.moment + SECOND) == []


def test_a_worker_whose_clock_is_behind_the_sweepers_still_moves(ada, clock):
    game = west_to_move(ada, clock)
    due = last_time(game) + SECOND

    schedule.play_due([game_id(game)], to_millis(due))

    assert last_time(game) == due


@pytest.fixture
def expert_takes(clock, monkeypatch):
    """An expert that plays like casual, and thinks for as long as the test says."""

    def set_time(millis):
        class Slow(Casual):
            def bid(self, view, rng):
                clock.advance(milliseconds=millis)
                return 2

        monkeypatch.setattr(levels, "bot_for", lambda level: Slow())

    set_time(0)
    return set_time


def follow_the_sweeper(game, clock):
    """Run a task each time that the row asks for one, up to the next commit of a move."""
    before = stored(game).count()
    while stored(game).count() == before:
        clock.moment = max(clock.moment, row_of(game).get().sweep_at)
        schedule.play_due([game_id(game)])
    return stored(game).exclude(turn=None)[len(moves_of(game)) - 1].at


@pytest.mark.parametrize("millis", [0, 200])
def test_an_experts_move_comes_at_one_time_however_long_it_thought(
    ada, clock, expert_takes, millis
):
    game = west_to_move(ada, clock, "fast", bot_level="expert")
    started = last_time(game)
    expert_takes(millis)

    assert follow_the_sweeper(game, clock) == started + 0.3 * SECOND


def test_at_instant_pace_a_quick_answer_waits_as_long_as_a_usual_one(ada, clock, expert_takes):
    waits = set()
    for millis in (0, 8):
        game = ada.solo(bot_level="expert")
        clock.advance(seconds=1)
        skip_to(game, lambda state: state.to_move == "east")
        started = clock.moment = last_time(game)
        expert_takes(millis)
        waits.add(follow_the_sweeper(game, clock) - started)

    assert waits == {10 * MILLISECOND}


def test_a_plan_is_not_shown_and_does_not_outlive_a_change(ada, clock, expert_takes, told):
    game = west_to_move(ada, clock, bot_level="expert")
    view, clock.moment = ada.get(game), row_of(game).get().sweep_at
    told.changes.clear()

    schedule.play_due([game_id(game)])

    assert row_of(game).get().plan
    assert (ada.get(game), told.changes) == (view, [])
    ada.post(f"{game}/cut", text="a")
    assert not row_of(game).get().plan
