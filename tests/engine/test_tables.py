"""Tables of one to four people: seats, dropping in, phrases and forfeits."""

from random import Random

import pytest

from games.audit.checker import audit_log
from games.engine.clock import next_due
from games.engine.commands import FreeSeat, Leave, Refusal, ReserveSeat, Say, Start, TakeSeat
from games.engine.events import redact
from games.engine.forfeits import forfeiters
from games.engine.seats import SEATS
from tests.engine.forger import assert_caught, first
from tests.engine.table import GAME_ID, PLAYER_IDS, Table, refused, types

ADA, BOB, CY, DEE = (PLAYER_IDS[seat] for seat in ("south", "north", "west", "east"))


def table_of(*seats, **more):
    return Table(mode="table", seated=seats, target_score=10_000, **more)


def started(*seats, **more):
    table = table_of(*seats, **more)
    table.do(Start())
    return table


def audits(table):
    return audit_log(GAME_ID, table.record()["events"], must_be_over=False).state == table.state


def test_the_fourth_person_starts_the_game():
    table = table_of("south", "north", "west")
    assert not any(seat["bot"] for seat in table.view()["seats"].values())
    assert types(table.do(TakeSeat("east", DEE))) == ["seat_taken", "game_started", "hand_dealt"]
    assert table.do(Start()) == []
    assert audits(table)


def test_at_the_start_bots_take_the_empty_seats():
    seats = started("south", "west").view()["seats"]
    assert [seats[seat]["bot"] for seat in SEATS] == [False, False, True, True]
    with refused("wrong_phase"):
        Table(mode="duo", seated=["south"]).do(Start())


def test_the_host_is_whoever_has_sat_longest_in_any_seat():
    table = table_of("south", "north", "west")
    with refused("seat_taken"):
        table.do(TakeSeat("north", ADA))
    assert types(table.do(TakeSeat("east", ADA))) == ["seat_taken", "seat_freed"]
    assert (table.state.host, table.state.seat_of(ADA)) == (ADA, "east")

    assert types(table.do(Leave("east"))) == ["seat_freed"]
    assert (table.state.host, table.state.has_sat(ADA)) == (BOB, False)
    table.do(Start())
    table.do(Leave("north"))
    assert table.state.host == CY
    assert audits(table)


def test_a_table_that_everyone_leaves_while_waiting_is_abandoned():
    table = table_of("south")
    assert types(table.do(Leave("south"))) == ["seat_freed", "game_abandoned"]
    assert (table.view(None)["host"], audits(table)) == (None, True)


def test_a_seat_changes_hands_at_the_next_deal():
    table = started("south", blind_nil=False)
    table.do(ReserveSeat("west", CY))
    assert (table.state.seat_of(CY), table.view()["seats"]["west"]["bot"]) == (None, True)
    assert table.view()["seats"]["west"]["reserved_for"]["id"] == CY
    with refused("seat_taken"):
        table.do(ReserveSeat("west", DEE))

    table.until(lambda state: state.hand_number == 2)

    assert types(table.events[-7:-4]) == ["hand_scored", "seat_taken", "hand_dealt"]
    seen = [
        redact(e, table.state.seat_of(CY, e.seq)) for e in table.events if e.type == "hand_seen"
    ]
    assert [each["seq"] > table.state.hand.dealt_seq for each in seen if each["data"]["cards"]] == [
        True
    ]
    assert table.view()["seats"]["west"]["reserved_for"] is None
    assert audits(table)


def test_a_leaver_comes_back_only_to_their_own_seat():
    table = started("south", "north")
    table.do(Leave("north"))
    with refused("forbidden"):
        table.do(ReserveSeat("west", BOB))
    table.do(ReserveSeat("north", BOB))
    assert table.state.seat_of(BOB) is None

    table.until(lambda state: state.hand_number == 2)

    assert (table.state.seat_of(BOB), table.view()["seats"]["north"]["left"]) == ("north", False)


def test_a_reservation_can_be_given_up_and_keeps_no_game_alive():
    table = started("south")
    table.do(ReserveSeat("west", CY))
    assert types(table.do(FreeSeat("west"))) == ["seat_freed"]
    with refused("wrong_phase"):
        table.do(FreeSeat("south"))
    table.do(ReserveSeat("west", CY))

    assert table.do(Leave("south"))[-1].data.reason == "everyone_left"
    assert table.view(None)["seats"]["west"]["reserved_for"] is None
    assert audits(table)


def test_a_change_of_hands_in_the_middle_of_a_hand_fails_the_audit():
    table = started("south")
    table.do(ReserveSeat("west", CY))
    log = table.record()["events"]
    first(log, "seat_reserved")["type"] = "seat_taken"
    assert_caught(log, len(log), "already started")


def test_ten_phrases_a_hand_with_somebody_to_hear_them():
    with refused("forbidden"):
        started("south").do(Say("south", "hello"))
    table = started("south", "west")
    for _ in range(10):
        table.do(Say("south", "oops"))
    with refused("limit_reached"):
        table.do(Say("south", "sorry"))
    table.do(Say("west", "hello"))
    table.until(lambda state: state.hand_number == 2).do(Say("south", "sorry"))
    assert audits(table)


def rated():
    return table_of(*SEATS, queued=True, rated=True)


def forfeits(table):
    return forfeiters(table.state)


@pytest.mark.parametrize("moves", [0, 4])
@pytest.mark.parametrize("how", ["leaves", "times out"])
def test_a_no_show(moves, how):
    table = rated().until(lambda state: state.turn_number > moves)

    last = (table.do(Leave("south")) if how == "leaves" else table.wait())[-1]

    assert (last.data.reason, forfeits(table), table.state.host) == ("no_show", ["south"], None)
    assert audits(table)


def step_without(*absent):
    return lambda table: table.wait() if table.state.to_move in absent else table.move()


def test_leaving_and_missing_more_than_13_moves_are_forfeits():
    table = rated().until(lambda state: state.turn_number > 5)
    table.until(lambda state: state.present["west"].moves_missed == 13, step_without("west"))
    assert forfeits(table) == []

    table.until(lambda state: state.present["west"].moves_missed == 14, step_without("west"))
    table.do(Leave("east"))
    table.do(Leave("west"))

    assert (forfeits(table), table.state.status) == (["west", "east"], "active")
    with refused("wrong_phase"):
        table.do(ReserveSeat("west", CY))


def test_a_paused_queue_game_ends_after_5_minutes_and_the_first_away_forfeits():
    table = rated().until(lambda state: state.turn_number > 30)
    table.until(lambda state: state.present["north"].away, step_without("north"))
    table.until(lambda state: state.paused, Table.wait)

    assert next_due(table.state) == (table.state.at + 300_000, "idle")
    table.wait()
    assert (forfeits(table), audits(table)) == (["north"], True)


@pytest.mark.parametrize("seed", range(6))
def test_however_people_come_and_go_the_log_audits_and_nobody_sees_two_seats(seed):
    rng, table = Random(seed), started("south", "north", blind_nil=False, nil_pass=1)
    while table.state.hand_number < 4 and not table.state.over:
        seat, player = rng.choice(SEATS), rng.choice([ADA, BOB, CY, DEE])
        command = rng.choice([ReserveSeat(seat, player)] * 4 + [FreeSeat(seat), Leave(seat)])
        try:
            table.do(command) if rng.random() < 0.15 else table.move()
        except Refusal:
            continue

    assert audits(table)
    for player in PLAYER_IDS.values():
        shown = [redact(each, table.state.seat_of(player, each.seq)) for each in table.events]
        looks = [each["data"] for each in shown if each["type"] == "hand_seen"]
        assert len({look["seat"] for look in looks if look["cards"]}) <= 1
