"""What holds of every game, checked on seeded ones in each variant and mode."""

import json
from collections import Counter
from itertools import pairwise, product

import pytest

from games.audit.checker import audit_log
from games.engine.commands import Cut
from games.engine.events import Event
from games.engine.evolve import evolve, replay
from games.engine.facts import MoveMade
from games.engine.snapshot import from_snapshot, scoresheet_text, to_snapshot
from games.engine.state import State
from tests.engine.table import GAME_ID, VARIANTS, Table

GAMES = list(product(VARIANTS, ["solo", "duo"], range(3)))


@pytest.fixture(scope="module", params=GAMES, ids=str)
def game(request):
    variant, mode, number = request.param
    rules = VARIANTS[variant] | {"target_score": 150, "blind_nil": number > 0}
    return Table(str(request.param), mode=mode, **rules).finish(Table.meddle)


def stored(value):
    """`value` as a database hands it back, keys in another order."""
    return json.loads(json.dumps(value, sort_keys=True))


def through_snapshot(state):
    return from_snapshot(to_snapshot(state), scoresheet_text(state))


def hands_of(game):
    starts = [event.seq - 1 for event in game.events if event.type == "hand_dealt"]
    return [game.events[start:end] for start, end in pairwise([*starts, None])]


def test_each_card_is_played_once_by_the_seat_it_was_dealt_to(game):
    for dealt, *events in hands_of(game):
        plays = [(e.data.seat, e.data.card) for e in events if e.type == "card_played"]
        held = [(seat, card) for seat, cards in dealt.data.hands.items() for card in cards]
        assert sorted(plays) == sorted(held)
        assert sorted(card for _, card in plays) == sorted(game.state.rules.deck.cards)


def test_a_hand_has_13_tricks_and_the_scoresheet_counts_them(game):
    for events, row in zip(hands_of(game), game.state.scoresheet, strict=True):
        won = Counter(event.data.seat for event in events if event.type == "trick_won")
        assert won.total() == 13
        assert won == Counter(row["tricks_won"])


def test_events_and_turns_are_numbered_without_gaps(game):
    turns = [event.data.turn for event in game.events if isinstance(event.data, MoveMade)]
    assert turns == list(range(1, 56 * game.state.hand_number + 1))
    assert [event.seq for event in game.events] == list(range(1, game.state.version + 1))


def test_the_winner_is_ahead_and_past_the_target_with_the_sum_of_its_hands(game):
    state = game.state
    totals = {t: sum(row["teams"][t]["points"] for row in state.scoresheet) for t in state.scores}
    assert totals == state.scores
    assert totals.pop(state.winner) >= max(150, *(score + 1 for score in totals.values()))


def test_replay_of_the_stored_log_equals_the_live_state(game):
    assert replay(map(Event.from_json, stored(game.record()["events"]))) == game.state


def test_a_snapshot_and_its_tail_equal_the_full_replay(game):
    state = State()
    for event in game.events:
        state = evolve(state, event)
        if event.seq % 7 == 0 or event.type not in ("card_played", "trick_won"):
            assert through_snapshot(state) == state
        if event.seq % 101 == 0:
            assert replay(game.events[event.seq :], through_snapshot(state)) == game.state


def test_an_honest_game_passes_the_audit(game):
    events = stored(game.record()["events"])
    audited = audit_log(GAME_ID, iter(events), must_be_over=True)
    assert (audited.state, audited.last_hash) == (game.state, events[-1]["hash"])


def test_a_snapshot_keeps_the_order_of_cuts_and_bids():
    table = Table(mode="duo")
    table.do(Cut("south", "5"))
    table.do(Cut("north", "4"))
    table.bid(3, 3, 3)
    table.state = through_snapshot(table.state)
    assert list(table.state.hand.bids) == ["south", "west", "north"]
    assert table.until(lambda state: state.hand_number == 2).events[-1].data.cut == "5,4"


def test_a_snapshot_in_another_format_is_ignored():
    assert from_snapshot(json.dumps({"format": 0, "state": {"hand": 7}}), "[]") is None
