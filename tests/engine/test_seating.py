import pytest

from games.engine import commands
from games.engine.events import plain
from games.engine.settings import Settings
from tests.engine.table import NIL, PLAYER_IDS, Table, refused, types


def test_a_solo_game_is_dealt_as_its_player_sits():
    table = Table(dealer="west")
    assert types(table.events) == ["game_created", "seat_taken", "hand_dealt"]
    assert (table.state.status, table.state.to_move) == ("active", "north")


def test_a_duo_game_waits_for_north():
    table = Table(mode="duo", seated=["south"])
    assert table.state.status == "waiting"
    events = table.do(commands.TakeSeat("north", PLAYER_IDS["north"]))
    assert types(events) == ["seat_taken", "hand_dealt"]


def test_a_game_is_created_once():
    with refused("wrong_phase"):
        Table().do(commands.CreateGame(Settings(), "south"))


def test_a_seat_is_refused():
    waiting = Table(mode="duo", seated=["south"])
    with refused("seat_held"):
        waiting.do(commands.TakeSeat("south", PLAYER_IDS["north"]))
    with refused("seat_held"):
        waiting.do(commands.TakeSeat("north", PLAYER_IDS["south"]))
    with refused("wrong_phase"):
        Table().do(commands.TakeSeat("north", PLAYER_IDS["north"]))


@pytest.mark.parametrize(
    "command",
    [commands.Look("south"), commands.MakeBid("south", NIL), commands.PlayCard("south", "AS")],
)
def test_nothing_is_played_while_waiting(command):
    with refused("wrong_phase"):
        Table(mode="duo", seated=["south"]).do(command)


def test_a_leaver_is_replaced_by_a_bot_for_good():
    table = Table(mode="duo")
    assert types(table.do(commands.Leave("south"))) == ["seat_left"]
    for command in (
        commands.MakeBid("south", NIL),
        commands.Look("south"),
        commands.Cut("south", "a"),
        commands.Resume("south"),
        commands.Leave("south"),
    ):
        with refused("forbidden"):
            table.do(command)
    assert table.wait()[-1].data.by == "bot"


def test_a_leaver_holds_the_seat_only_for_earlier_events():
    table, player = Table(mode="duo"), PLAYER_IDS["south"]
    [left] = table.do(commands.Leave("south"))
    assert table.state.seat_of(player, left.seq - 1) == "south"
    assert table.state.seat_of(player, left.seq + 1) is None
    assert table.state.seat_of(player) is None


@pytest.mark.parametrize(
    ("mode", "seated"), [("solo", ["south"]), ("duo", ["south"]), ("duo", ["south", "north"])]
)
def test_the_last_person_to_leave_abandons_the_game(mode, seated):
    table = Table(mode=mode, seated=seated)
    for seat in seated:
        events = table.do(commands.Leave(seat))
    assert types(events) == ["seat_left", "game_abandoned"]
    assert plain(events[-1].data) == {"winner": None, "reason": "everyone_left"}


def test_a_request_that_changes_nothing_writes_nothing():
    table = Table()
    assert types(table.do(commands.ChangePace("fast"))) == ["pace_changed"]
    table.do(commands.Look("south"))
    for command in (commands.ChangePace("fast"), commands.Look("south"), commands.Resume("south")):
        assert table.do(command) == []


def test_commands_get_later_times_even_if_the_clock_steps_back():
    table = Table()
    before = table.state.at
    seen, bid = table.do(commands.MakeBid("south", NIL), after=-5000)
    assert seen.at == bid.at == before + 1


@pytest.mark.parametrize(
    "command",
    [
        commands.TakeSeat("north", PLAYER_IDS["north"]),
        commands.Look("south"),
        commands.MakeBid("west", NIL, turn=99),
        commands.PlayCard("west", "AS", turn=99),
        commands.Cut("south", "a"),
        commands.ChangePace("fast"),
        commands.Resume("south"),
        commands.Leave("south"),
        commands.Abandon("idle"),
    ],
)
def test_a_game_that_is_over_refuses_everything_first(command):
    table = Table()
    table.do(commands.Abandon("ended_by_admin"))
    with refused("game_over"):
        table.do(command)
