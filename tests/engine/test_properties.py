"""What holds for any rules and any run of commands, with Hypothesis choosing them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.audit.checker import audit_log
from games.engine import commands
from games.engine.bidding import legal_bids
from games.engine.codec import decode_rules, encode_rules, options_of
from games.engine.events import Event, plain
from games.engine.evolve import replay
from games.engine.rules import Bid, Rules
from games.engine.seats import SEATS
from games.engine.snapshot import from_snapshot, scoresheet_text, to_snapshot
from tests.engine.strategies import any_rules
from tests.engine.table import GAME_ID, Table

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)
seats = st.sampled_from(SEATS)
any_step = st.one_of(
    st.integers(1, 40),  # that many legal moves
    st.builds(commands.Look, seats),
    st.builds(commands.Resume, seats),
    st.builds(commands.Leave, seats),
    st.builds(commands.Cut, seats, st.text("0af-", max_size=3)),
    st.builds(commands.ChangePace, st.sampled_from(["normal", "fast"])),
    st.builds(commands.MakeBid, seats, st.builds(Bid, st.integers(-1, 14), st.booleans())),
    st.builds(commands.PlayCard, seats, st.sampled_from(["AS", "2C", "BJ"])),
)


def test_the_second_version_keeps_exactly_its_options():
    added = """jjdd bidding min_contract nil_points blind_nil_behind nil_pass blind_nil_pass
        bag_limit nil_tricks_help bag_penalty ten_for_200 spades_any_time losing_score max_hands"""
    assert {*options_of(2)} - {*options_of(1)} == {*added.split()}


def test_the_first_version_keeps_exactly_its_four_options():
    stored = {"deuces": True, "jokers": False, "blind_nil": True, "target_score": 300}
    assert encode_rules(Rules(deuces=True, target_score=300)) == (1, stored)


@seeded
@given(any_rules())
def test_rules_come_back_from_their_stored_form(rules):
    version, stored = encode_rules(rules)
    assert decode_rules(version, plain(stored)) == rules


@seeded
@given(any_rules(), st.data())
def test_stored_rules_with_an_option_too_few_or_too_many_are_refused(rules, data):
    version, stored = encode_rules(rules)
    gone = data.draw(st.sampled_from(sorted(stored)))
    fewer = {name: value for name, value in stored.items() if name != gone}
    for wrong in (fewer, stored | {"wild": True}):
        with pytest.raises(ValueError, match="not the options"):
            decode_rules(version, wrong)


def played(rules, steps):
    table = Table(mode="duo", **vars(rules))
    for step in steps:
        try:
            if isinstance(step, int):
                goal = table.state.turn_number + step
                table.until(lambda state, goal=goal: state.over or state.turn_number >= goal)
            else:
                table.do(step)
        except commands.Refusal:
            assert not isinstance(step, int), "A legal move was refused."
    return table


@seeded
@given(any_rules(), st.lists(any_step, max_size=12))
def test_whatever_is_asked_the_log_audits_replays_and_snapshots(rules, steps):
    table = played(rules, steps)
    state, log = table.state, table.record()["events"]

    assert audit_log(GAME_ID, log, must_be_over=False).state == state
    assert replay(map(Event.from_json, log)) == state
    assert from_snapshot(to_snapshot(state), scoresheet_text(state)) == state


@seeded
@given(any_rules(), st.integers(0, 3))
def test_exactly_the_legal_bids_are_taken(rules, earlier):
    def taken(seat, tricks):
        table = played(rules, [earlier] if earlier else [])
        try:
            table.do(commands.MakeBid(seat, Bid(tricks), by=table.mover()))
        except commands.Refusal:
            return False
        return True

    state = played(rules, [earlier] if earlier else []).state
    seat = state.to_move
    assert legal_bids(state, seat) == tuple(bid for bid in range(-1, 15) if taken(seat, bid))
    assert [each for each in SEATS if legal_bids(state, each)] == [seat]
