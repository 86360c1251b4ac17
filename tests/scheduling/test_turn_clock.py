"""Timeouts, being away, pausing, leaving, and every way that a game is abandoned."""

from datetime import timedelta

import pytest

from games.bots import levels
from games.bots.players.casual import Casual
from games.engine.policy import POLICIES
from games.play import tables
from games.scheduling import schedule, sweeper
from tests.support.logs import moves_of, stored
from tests.support.play import game_id, plain_move, run_bots
from tests.support.quick import move_for_person, play_on, state_of, to_bid, to_play
from tests.support.timing import MILLISECOND, deadline_of, last_time, step_at, time_out

CLOCK = timedelta(seconds=30)
LONG = {"target_score": 10_000}


@pytest.fixture
def solo(ada, clock):
    game = ada.solo(turn_seconds=30, rules=LONG)
    play_on(game, to_bid("south"))
    return game


@pytest.fixture
def duo(ada, bo, club, clock):
    game = ada.duo(club, bo, rules=LONG)
    run_bots(game)
    return game


def marks(game, seat):
    return [move["by"] for move in moves_of(game, seat=seat)]


def until_away(game, clock, reader, *seats):
    """`seats` let their clocks run out, and anybody else plays on."""
    while not all(state_of(game).people[seat].away for seat in seats):
        if state_of(game).to_move in seats:
            time_out(game, clock, reader)
        else:
            move_for_person(game)
            run_bots(game)


def ending(game):
    last = stored(game).last()
    return last.type, last.data


def abandoned(reason):
    return "game_abandoned", {"winner": None, "reason": reason}


@pytest.mark.parametrize(
    ("position", "kind"), [(to_bid, "bid_made"), (to_play, "card_played")], ids=["bid", "play"]
)
def test_a_timeout_comes_at_the_deadline_and_never_before(ada, solo, clock, position, kind):
    play_on(solo, position("south"))
    view = ada.get(solo)
    deadline = deadline_of(view)
    assert deadline == last_time(solo) + CLOCK

    for early in (CLOCK, 101 * MILLISECOND, MILLISECOND):
        assert step_at(solo, clock, deadline - early) == []
    move = next(event for event in step_at(solo, clock, deadline) if event.turn)

    assert (move.type, move.at, move.turn) == (kind, deadline, view["turn"]["number"])
    assert (move.data["seat"], move.data["by"]) == ("south", "timeout")


def test_a_timeout_looks_first_though_the_bot_would_bid_blind(ada, solo, clock, monkeypatch):
    class Reckless(Casual):
        def bids_blind(self, view, rng):
            return True

    monkeypatch.setattr(levels, "bot_for", lambda level: Reckless())

    seen, bid, *_ = step_at(solo, clock, deadline_of(ada.get(solo)))

    assert (seen.type, seen.data["seat"]) == ("hand_seen", "south")
    assert (bid.data["by"], bid.data["blind"]) == ("timeout", False)


def test_nothing_but_a_move_changes_the_deadline(ada, solo, clock):
    turn = ada.get(solo)["turn"]
    clock.advance(seconds=20)

    ada.post(f"{solo}/look")
    ada.post(f"{solo}/cut", text="c0ffee")
    ada.post(f"{solo}/resume")
    view = ada.patch(solo, pace="normal")

    assert view["turn"] == turn
    assert step_at(solo, clock, deadline_of(view))


def test_a_late_move_is_taken_until_its_timeout_is_made(ada, solo, clock):
    clock.advance(minutes=5)
    move_for_person(solo)
    run_bots(solo)
    route, body = plain_move(ada.get(solo))
    time_out(solo, clock, ada)

    the_same = body | {"card": moves_of(solo, turn=body["turn"])[0]["card"]}
    assert ada.refusal("POST", f"{solo}/{route}", the_same) == (409, "stale_turn")
    assert marks(solo, "south") == ["player", "timeout"]


def test_timeouts_that_are_not_in_a_row_make_nobody_away(ada, solo, clock):
    time_out(solo, clock, ada)
    move_for_person(solo)
    run_bots(solo)
    time_out(solo, clock, ada)

    assert marks(solo, "south") == ["timeout", "player", "timeout"]
    assert not ada.get(solo)["seats"]["south"]["away"]


def test_an_idle_partner_costs_the_table_two_clocks(ada, duo, clock):
    until_away(duo, clock, ada, "north")

    play_on(duo, lambda state: state.hand_number == 2)

    assert marks(duo, "north")[:14] == ["timeout"] * 2 + ["away"] * 12
    view = ada.get(duo)
    assert (view["seats"]["north"]["away"], view["paused"]) == (True, False)


@pytest.fixture
def north_away_on_turn(ada, duo, clock):
    until_away(duo, clock, ada, "north")
    ada.patch(duo, pace="normal")
    while (seat := state_of(duo).to_move) != "north":
        if seat == "south":
            move_for_person(duo)
        else:
            step_at(duo, clock, last_time(duo) + timedelta(seconds=1))
    clock.moment = last_time(duo)
    return duo


def test_an_away_seat_is_played_at_the_bots_pace(bo, north_away_on_turn, clock):
    game, due = north_away_on_turn, clock.moment + timedelta(seconds=1)

    assert bo.get(game)["turn"]["deadline"] is None
    assert step_at(game, clock, due - MILLISECOND) == []
    assert step_at(game, clock, due)[0].data["by"] == "away"


def test_resuming_starts_a_whole_clock(bo, north_away_on_turn, clock):
    game = north_away_on_turn
    clock.advance(milliseconds=500)

    view = bo.post(f"{game}/resume")

    assert deadline_of(view) == clock.moment + CLOCK
    assert step_at(game, clock, deadline_of(view) - MILLISECOND) == []
    assert step_at(game, clock, deadline_of(view))[0].data["by"] == "timeout"
    assert not bo.get(game)["seats"]["north"]["away"], "The count of timeouts starts again."


def test_a_move_brings_an_away_player_back(bo, north_away_on_turn):
    route, body = plain_move(bo.get(north_away_on_turn))

    assert not bo.post(f"{north_away_on_turn}/{route}", **body)["seats"]["north"]["away"]


def test_with_everyone_away_the_hand_plays_itself_and_the_game_pauses(ada, bo, duo, clock):
    until_away(duo, clock, ada, "south", "north")

    view = ada.get(duo)
    assert (view["hand_number"], view["paused"], view["turn"]["deadline"]) == (2, True, None)
    assert stored(duo).last().type == "hand_dealt"
    assert step_at(duo, clock, clock.moment + timedelta(days=7)) == []

    assert not bo.post(f"{duo}/resume")["paused"]
    run_bots(duo)
    view = bo.get(duo)
    assert view["turn"]["seat"] == "north"
    assert deadline_of(view) >= clock.moment + CLOCK


def test_a_bot_takes_a_leavers_turn_without_waiting_for_their_clock(bo, duo):
    play_on(duo, to_play("north"))

    seat = bo.post(f"{duo}/leave")["seats"]["north"]
    run_bots(duo)

    assert (seat["left"], seat["bot"], seat["player"]["id"]) == (True, True, bo.id)
    assert marks(duo, "north")[-1] == "bot"
    assert bo.refusal("POST", f"{duo}/resume") == (403, "forbidden")


def test_a_game_is_abandoned_when_its_last_person_leaves(ada, bo, duo):
    assert ada.post(f"{duo}/leave")["status"] == "active"
    assert bo.post(f"{duo}/leave")["status"] == "abandoned"
    assert ending(duo) == abandoned("everyone_left")


@pytest.fixture
def sweep_at(clock, told):
    def sweep(moment):
        clock.moment = moment
        told.tasks.clear()
        sweeper.Sweeper().sweep()
        for task in list(told.tasks):
            schedule.play_due(task)

    return sweep


def assert_abandoned_at(game, moment, reason, clock, sweep_at):
    assert step_at(game, clock, moment - MILLISECOND) == []
    sweep_at(moment)
    assert ending(game) == abandoned(reason)


def test_a_table_waits_24_hours_for_a_partner(ada, bo, club, clock, sweep_at):
    game = ada.duo(club)
    end = stored(game).first().at + timedelta(hours=24)
    clock.moment = end - timedelta(minutes=1)
    invite = ada.post(f"{game}/invites", player=bo.id)

    assert_abandoned_at(game, end, "no_partner", clock, sweep_at)

    assert bo.refusal("POST", f"/invites/{invite['id']}/accept") == (409, "invite_closed")


def test_a_game_waits_30_days_from_a_persons_last_move(ada, clock, sweep_at):
    game = ada.solo()
    play_on(game, to_bid("south"))
    clock.advance(days=29)
    move_for_person(game)
    end = clock.moment + timedelta(days=30)
    clock.advance(days=1)
    run_bots(game)
    ada.post(f"{game}/cut", text="00")

    assert_abandoned_at(game, end, "idle", clock, sweep_at)


def test_so_does_a_paused_game(ada, solo, clock, sweep_at):
    move_for_person(solo)
    end = last_time(solo) + timedelta(days=30)
    run_bots(solo)
    until_away(solo, clock, ada, "south")
    assert ada.get(solo)["paused"]

    assert_abandoned_at(solo, end, "idle", clock, sweep_at)


def test_a_game_is_abandoned_at_the_limit_of_hands(solo, monkeypatch):
    monkeypatch.setitem(POLICIES, 1, POLICIES[1]._replace(most_hands=1))

    assert len(play_on(solo).scoresheet) == 1
    assert ending(solo) == abandoned("hand_limit")


def test_staff_can_end_a_game_and_its_clock_with_it(solo, clock):
    tables.end_game(game_id=game_id(solo))

    assert step_at(solo, clock, clock.moment + CLOCK * 2) == []
    assert ending(solo) == abandoned("ended_by_admin")
