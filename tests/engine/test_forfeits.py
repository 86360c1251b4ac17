"""Forfeits as events, and what the audit makes of forged ones."""

from dataclasses import replace

import pytest

from games.audit.checker import AuditFailure, audit_log
from games.engine import facts
from games.engine.commands import Abandon, Leave
from games.engine.events import Event, chained
from games.engine.seats import SEATS
from tests.engine.table import GAME_ID, Table, types
from tests.engine.test_tables import step_without


def rated(**terms):
    table = Table(mode="table", queued=True, rated=True, forfeit_after=14, **terms)
    return table.until(lambda state: state.turn_number > 5)


def audit(events):
    numbered = [event._replace(seq=seq) for seq, event in enumerate(events, 1)]
    return audit_log(GAME_ID, chained(GAME_ID, numbered), must_be_over=False)


def test_the_second_of_a_team_to_miss_too_many_ends_the_game_there():
    table = rated(covered=SEATS).finish(step_without("west", "east"))

    assert types(table.events[-2:]) == ["seat_forfeited", "game_finished"]
    assert [each.moves_missed for each in table.state.sitters if each.away] == [14, 14]
    assert (table.state.winner, audit(table.events).state) == ("north_south", table.state)


def test_the_last_card_of_a_hand_can_end_the_game_by_forfeit():
    table = rated()
    table.do(Leave("east"))
    table.until(lambda state: sum(map(len, state.hand.cards.values())) == 1)
    seat = table.state.to_move
    # As if that seat's partner had gone, and it had one miss left.
    table.state = replace(
        table.state,
        forfeits={SEATS[SEATS.index(seat) - 2]: "left"},
        sitters=tuple(
            replace(each, moves_missed=13, until_seq=None) for each in table.state.sitters
        ),
    )

    assert types(table.wait())[-2:] == ["seat_forfeited", "game_finished"]


def test_going_idle_can_be_the_forfeit_that_ends_a_team():
    table = rated().until(lambda state: state.turn_number > 30)
    table.do(Leave("south"))
    table.until(lambda state: state.present["north"].away, step_without("north"))
    table.finish(Table.wait)

    assert table.state.forfeits == {"south": "left", "north": "idle"}
    assert (table.state.end_reason, table.state.paused) == ("forfeit", False)
    assert audit(table.events).state == table.state


def test_a_forfeit_that_is_left_out_made_up_or_early_fails_the_audit():
    table = rated()
    sound = [*table.events]
    table.do(Leave("west"))
    made_up = Event(0, table.now + 1, facts.SeatForfeited("south", "missed_moves"))
    idle = rated().until(lambda state: state.turn_number > 30)
    idle.until(lambda state: state.paused, Table.wait).do(Abandon("idle"))

    for forged, why in (
        (table.events[:-1], "A seat_forfeited is missing"),
        ([*sound, made_up], "No seat_forfeited is due"),
        (idle.events, "before it is due"),
    ):
        with pytest.raises(AuditFailure, match=why):
            audit(forged)


def test_a_pair_cannot_be_covered():
    with pytest.raises(AuditFailure, match="covered"):
        audit(rated(pairs=("north_south",), covered=("south",)).events)
