import pytest

from games.engine.clock import next_due, turn_deadline
from games.engine.commands import ChangePace, Cut, Leave, Look, Resume
from games.engine.events import plain
from tests.engine.table import START, Table, refused, types

DAY = 86_400_000


def south_to_move(state):
    return state.to_move == "south"


def dozed_off(**settings):
    """A table where South has just gone away."""
    table = Table(turn_seconds=30, **settings)
    return table.until(lambda state: state.people["south"].away, Table.wait)


def paused(**settings):
    return dozed_off(**settings).until(lambda state: state.hand_number == 2, Table.wait)


@pytest.mark.parametrize(("pace", "pause"), [("normal", 1000), ("fast", 300), ("instant", 0)])
def test_a_bot_moves_at_the_tables_pace(pace, pause):
    table = Table(turn_seconds=30)
    table.do(ChangePace(pace))
    table.move()
    assert next_due(table.state) == (table.now + pause, "bot")
    assert turn_deadline(table.state) is None


def test_the_clock_covers_bids_and_plays():
    table = Table(turn_seconds=45)
    assert next_due(table.state) == (table.now + 45_000, "timeout")
    table.bid(3, 3, 3, 3)
    assert next_due(table.state) == (table.now + 45_000, "timeout")


def test_a_timeout_looks_before_it_bids():
    seen, bid = Table(turn_seconds=30).wait()
    assert (seen.type, bid.type, bid.data.by) == ("hand_seen", "bid_made", "timeout")


@pytest.mark.parametrize(
    "command",
    [Look("south"), Cut("south", "a"), ChangePace("fast"), Resume("south"), Leave("north")],
)
def test_nothing_but_a_move_stops_the_clock(command):
    table = Table(mode="duo")
    deadline = table.now + 30_000
    table.do(command, after=20_000)
    assert turn_deadline(table.state) == deadline


def test_a_partners_return_does_not_extend_the_clock():
    table = dozed_off(mode="duo").until(lambda state: state.to_move == "north")
    deadline = table.now + 30_000
    assert types(table.do(Resume("south"), after=20_000)) == ["seat_back"]
    assert turn_deadline(table.state) == deadline


def test_a_late_move_is_taken_until_the_timeout_is_made():
    table = Table(turn_seconds=30)
    assert table.do(table.legal_move("player"), after=60_000)[-1].data.by == "player"


def test_two_timeouts_in_a_row_make_a_seat_away_and_it_plays_at_the_bots_pace():
    table = dozed_off()
    assert [event.as_json()["data"].get("by") for event in table.events].count("timeout") == 2
    table.until(south_to_move)
    assert next_due(table.state) == (table.now + 1000, "away")
    assert turn_deadline(table.state) is None


def test_a_move_between_two_timeouts_starts_the_count_again():
    table = Table(turn_seconds=30)
    for step in (Table.wait, Table.move, Table.wait):
        step(table.until(south_to_move))
    assert "seat_away" not in types(table.events)
    assert "seat_away" in types(table.until(south_to_move).wait())


def test_resuming_starts_a_full_clock_and_a_new_count():
    table = dozed_off().until(south_to_move)
    assert types(table.do(Resume("south"), after=500)) == ["seat_back"]
    assert turn_deadline(table.state) == table.now + 30_000
    assert "seat_away" not in types(table.wait())


def test_a_move_brings_a_seat_back():
    table = dozed_off().until(south_to_move)
    assert types(table.move())[:2] == ["seat_back", "card_played"]
    assert not table.state.people["south"].away


@pytest.mark.parametrize("mode", ["solo", "duo"])
def test_with_everyone_away_the_hand_plays_itself_and_the_next_deal_pauses(mode):
    table = paused(mode=mode)
    assert table.view()["paused"]
    assert next_due(table.state).what == "idle"
    with refused("not_your_turn"):
        table.move()


def test_one_person_awake_keeps_the_game_going():
    table = dozed_off(mode="duo")
    table.do(Resume("north"))
    while table.state.hand_number == 1:
        table.wait() if south_to_move(table.state) else table.move()
    assert table.state.people["south"].away
    assert not table.state.paused


def test_only_resuming_or_moving_ends_a_pause():
    table = paused(mode="duo")
    for command in (Look("south"), Cut("south", "a"), ChangePace("fast"), Leave("north")):
        table.do(command)
        assert table.state.paused
    table.do(Resume("south"), after=DAY)
    assert next_due(table.state) == (table.now + 300, "bot")


def test_a_bid_ends_a_pause():
    table = paused(dealer="north")
    assert types(table.bid(3)) == ["seat_back", "hand_seen", "bid_made"]
    assert not table.state.paused


def test_a_host_waits_a_day_for_a_partner():
    table = Table(mode="duo", seated=["south"])
    table.do(Cut("south", "a"), after=DAY // 2)
    assert next_due(table.state) == (START + DAY, "no_partner")
    assert plain(table.wait()[0].data) == {"winner": None, "reason": "no_partner"}


def test_a_game_without_a_clock_waits_30_days_from_a_persons_last_move():
    table = Table()
    assert next_due(table.state) == (table.now + 30 * DAY, "idle")
    moved = table.do(table.legal_move("player"), after=DAY)[-1]
    table.until(south_to_move, Table.wait).do(ChangePace("fast"), after=DAY)
    assert next_due(table.state) == (moved.at + 30 * DAY, "idle")
    assert types(table.wait()) == ["game_abandoned"]
    assert next_due(table.state) is None


def test_timeouts_do_not_put_off_the_30_days():
    table = paused()
    first_deal = table.events[2]
    assert next_due(table.state) == (first_deal.at + 30 * DAY, "idle")
