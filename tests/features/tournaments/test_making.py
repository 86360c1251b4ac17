"""The daily, and a club's own tournaments."""

from datetime import UTC, datetime

import pytest

from games.engine.presets import PRESETS
from games.features.tournaments import closing
from games.features.tournaments.models import Board, Tournament
from games.models import Game
from tests.api.world import everything_stored
from tests.support.boards import hold, in_days
from tests.support.queries import recorded_queries

NOW = datetime(2031, 3, 1, 23, 59, 59, tzinfo=UTC)


def test_each_day_has_one_daily_from_midnight_to_midnight(ada, outsider, clock):
    clock.moment = NOW
    today = ada.get("/tournaments/daily")

    assert outsider.get("/tournaments/daily") == today == ada.get(f"/tournaments/{today['id']}")
    assert (today["opens_at"], today["closes_at"], today["day"]) == (
        "2031-03-01T00:00:00.000Z",
        "2031-03-02T00:00:00.000Z",
        "2031-03-01",
    )
    shown = [today[name] for name in ("boards", "preset", "club", "status", "entrants", "you")]
    assert shown == [6, "standard", None, "open", 0, None]
    clock.advance(seconds=1)
    tomorrow, yesterday = ada.all_of("/tournaments")
    assert (tomorrow["day"], yesterday["id"]) == ("2031-03-02", today["id"])
    assert Board.objects.values("seed").distinct().count() == 24


def test_a_tournament_that_nobody_has_entered_costs_the_sweeper_one_query(event):
    with recorded_queries() as queries:
        closing.advance()

    assert (len(queries), Game.objects.count()) == (1, 0)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_boards_rules_are_the_presets_for_one_hand(ada, club, preset):
    event = hold(ada, club, preset=preset)
    one_hand = {"blind_nil": False, "blind_nil_behind": 0, "max_hands": 1}

    due = vars(PRESETS[preset].rules) | one_hand | {"bag_limit": 1, "bag_penalty": 10}
    assert ada.get(event)["rules"] == ada.post(f"{event}/play")["rules"] == due


@pytest.mark.parametrize(
    ("asked", "field", "cause"),
    [
        ({"closes_at": in_days(0, NOW)}, "closes_at", "time_passed"),
        ({"opens_at": in_days(2, NOW)}, "closes_at", "closes_before_opening"),
        ({"closes_at": in_days(31.001, NOW)}, "closes_at", "open_too_long"),
        ({"opens_at": "0001-01-01T00:00:00Z"}, "closes_at", "open_too_long"),
        ({"closes_at": "9999-12-31T23:59:59-23:00"}, "closes_at", "not_a_time"),
        ({"closes_at": "2031-02-30T10:00:00Z"}, "closes_at", "not_a_time"),
        ({"opens_at": "tomorrow"}, "opens_at", "not_a_time"),
        ({"boards": 0}, "boards", "too_low"),
        ({"boards": 25}, "boards", "too_high"),
        ({"name": " "}, "name", "blank"),
        ({"rules": {"max_hands": 2}}, "rules.max_hands", "too_high"),
        ({"rules": {"max_hands": None}}, "rules.max_hands", "too_high"),
        ({"rules": {"nil_points": 501}}, "rules.nil_points", "too_high"),
        ({"rules": {"trumps": "hearts"}}, "rules.trumps", "unknown_field"),
    ],
)
def test_a_bad_tournament_is_refused_with_the_cause(ada, club, clock, asked, field, cause):
    clock.moment = NOW
    body = {"club": club["id"], "name": "Cup", "closes_at": in_days(2, NOW)} | asked
    before = everything_stored()

    [error] = ada.send("POST", "/tournaments", body).json()["errors"]

    assert (error["field"], error["reason_code"]) == (field, cause)
    assert everything_stored() == before


@pytest.mark.parametrize(
    "typed",
    ["2031-03-05T00:00Z", " 2031-03-05 00:00 ", "2031-03-05", "2031-03-04t19:00:00.0004-05:00"],
)
def test_a_time_is_read_as_people_write_it(ada, club, clock, typed):
    clock.moment = NOW

    assert ada.get(hold(ada, club, closes_at=typed))["closes_at"] == "2031-03-05T00:00:00.000Z"


def test_one_may_open_later_and_last_31_days(ada, club, clock):
    event = hold(ada, club, opens_at=in_days(5, clock.moment), closes_at=in_days(36, clock.moment))

    assert ada.get(event)["status"] == "upcoming"
    assert ada.refusal("POST", f"{event}/play") == (409, "tournament_not_open")
    assert [each["club"] for each in ada.all_of("/tournaments", status="upcoming")] == [club["id"]]
    clock.advance(days=5)
    assert ada.get(event)["status"] == "open"
    assert ada.post(f"{event}/play")["status"] == "active"


def test_one_may_close_as_the_calendar_ends(ada, club):
    event = hold(ada, club, opens_at="9999-12-31", closes_at="9999-12-31T23:59Z")

    assert ada.get(event)["stops_at"] == "9999-12-31T23:59:59.999Z"


def test_only_a_clubs_members_see_its_tournaments(ada, bo, outsider, club, event):
    def clubs_listed(viewer, **params):
        return {each["club"] for each in viewer.all_of("/tournaments", limit=1, **params)}

    assert (clubs_listed(bo), clubs_listed(outsider)) == ({None, club["id"]}, {None})
    assert clubs_listed(bo, club=club["id"]) == {club["id"]}
    assert outsider.refusal("GET", f"/tournaments?club={club['id']}") == (404, "not_found")
    ada.delete(f"/clubs/{club['id']}/members/{bo.id}")
    assert bo.refusal("GET", event) == (404, "not_found")


def test_an_admin_may_make_one_and_is_forgotten_with_their_account(ada, bo, club):
    ada.patch(f"/clubs/{club['id']}/members/{bo.id}", role="admin")
    event = hold(bo, club)
    assert str(Tournament.objects.get().creator_id) == bo.id

    bo.delete("/me")

    assert (Tournament.objects.get().creator, ada.get(event)["status"]) == (None, "open")
