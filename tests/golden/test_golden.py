import pytest

from games.audit.checker import audit_log
from games.audit.record import build_record
from games.engine.events import PUBLIC_FIELDS, Event, chained
from games.engine.evolve import replay
from tests.golden.records import NAMES, load

# The winner, then North-South's and East-West's scores after each hand, then their last bags.
RESULTS = {
    "standard": ("east_west", [(42, 61), (93, 104)], (3, 4)),
    "deuces": ("east_west", [(34, 42), (76, 103)], (6, 3)),
    "jokers": ("east_west", [(-165, 50), (-114, 193)], (6, 3)),
    "both": ("north_south", [(31, -155), (142, -190)], (2, 0)),
    "abandoned": (None, [], (0, 0)),
}
LAST_HASHES = {
    "standard": "313e5479b44f88c4cf67b8b26012352c05e81056421d1a2c593e33854d6b1bf7",
    "deuces": "27e44fb200d6fdb4d9c9657d8fd6e046b0736115be9229685e826d1475bf9093",
    "jokers": "d3d287e3213242e993734a05cfc969197aa06d2751d9eca47837f9fa0bd1cd0e",
    "both": "ef5cdfd830154ef3f95454a6183c9d9e12234df1ed955686ff51a58f1f6cb562",
    "abandoned": "2044fc6dfdb4ca984d164f862d753fbec7284fdb1dfcfa17addd117ad99b0393",
}

#: Types that the release which made these records did not have.
LATER_EVENTS = {
    "seat_forfeited",
    "lock_changed",
    "seat_ready",
    "claimed",
    "concession_offered",
    "clock_restarted",
    "cards_passed",
    "said",
    "game_started",
    "seat_freed",
    "seat_reserved",
}


@pytest.mark.parametrize("name", NAMES)
def test_it_replays_to_its_frozen_result(name):
    state = replay(map(Event.from_json, load(name)["events"]))
    scores = [tuple(team["score"] for team in row["teams"].values()) for row in state.scoresheet]
    assert state.over
    assert (state.winner, scores, tuple(state.bags.values())) == RESULTS[name]


@pytest.mark.parametrize("name", NAMES)
def test_todays_rules_and_hashes_agree_with_it(name):
    record = load(name)
    audited = audit_log(record["game"], record["events"], must_be_over=True)
    assert audited.last_hash == LAST_HASHES[name]


@pytest.mark.parametrize("name", NAMES)
def test_it_is_exported_as_it_was(name):
    record = load(name)
    events = chained(record["game"], map(Event.from_json, record["events"]))
    assert build_record(record["game"], record["players"], events) == record


def test_the_records_cover_every_event_mover_mode_and_variant():
    events = [event for name in NAMES for event in load(name)["events"]]
    created = [event["data"] for event in events if event["seq"] == 1]
    assert {event["type"] for event in events} == set(PUBLIC_FIELDS) - LATER_EVENTS
    assert {event["data"].get("by") for event in events} >= {"player", "bot", "timeout", "away"}
    assert any(event["data"].get("blind") for event in events)
    assert {data["mode"] for data in created} == {"solo", "duo"}
    assert len({(data["rules"]["deuces"], data["rules"]["jokers"]) for data in created}) == 4
