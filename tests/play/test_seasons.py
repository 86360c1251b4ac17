"""Figures for a span of time, and for games of four people."""

from datetime import UTC, datetime
from importlib import import_module

import pytest
from django.apps import apps

from games.models import GameFigures
from games.repair import packing
from tests.support.play import game_id
from tests.support.quick import play_on

fill = import_module("games.migrations.0023_fill_people_only").fill


def games_in(player, club, **query):
    board = player.all_of(f"/clubs/{club['id']}/leaderboard", **query)
    own = sum(row["games"] for row in board if row["player"]["id"] == player.id)
    assert own == player.get("/me/stats", **query)["games"]
    return own


def test_a_season_starts_at_from_and_stops_before_to(ada, club):
    play_on(ada.solo(club=club["id"], rules={"max_hands": 1}))
    GameFigures.objects.update(counted_at=datetime(2026, 3, 31, 23, 30, tzinfo=UTC))
    spans = {
        ("2026-03-31T23:30:00Z", None): 1,
        ("2026-03-31T23:30:00.001Z", None): 0,
        (None, "2026-03-31T23:30:00Z"): 0,
        ("2026-03-31", "2026-03-31"): 1,
        ("2026-04-01", "9999-12-31"): 0,
        (None, "2026-03-30"): 0,
        ("2026-04-01T00:00:00+01:00", "2026-04-01T01:00:00 01:00"): 1,
    }

    for (start, end), games in spans.items():
        query = {name: value for name, value in (("from", start), ("to", end)) if value}
        assert games_in(ada, club, **query) == games, query
    assert games_in(ada, club, days=1, **{"from": "2026-01-01"}) == 0
    for query in ("from=soon", "to=2026-02-30", "from=2026-02-02&to=2026-02-01", "people_only=2"):
        assert ada.refusal("GET", f"/me/stats?{query}") == (400, "invalid")


@pytest.mark.parametrize(
    ("story", "counted"),
    [("four", 4), ("after much shuffling", 4), ("three", 0), ("a drop-in", 0), ("leavers", 1)],
)
def test_people_only_takes_four_people_throughout(ada, bo, cy, outsider, club, story, counted):
    outsider.post("/clubs/join", code=club["join_code"])
    game, code = ada.table(club=club["id"], rules={"max_hands": 2 if story == "a drop-in" else 1})
    for seat in ("west", "south") * 16 * (story == "after much shuffling"):
        ada.post(f"{game}/sit", seat=seat)
    for player in (bo, cy):
        player.post(f"/tables/{code}/join")
    if story in ("three", "a drop-in"):
        ada.post(f"{game}/start")
    if story != "three":
        outsider.post(f"/tables/{code}/join")
    for player in (cy, bo) * (story == "leavers"):
        player.post(f"{game}/leave")
    play_on(game)

    marked = GameFigures.objects.filter(people_only=True).values_list("player", flat=True)
    stored = set(marked)
    assert len(stored) == counted
    assert games_in(ada, club, people_only="true") == (counted == 4)
    assert cy.get("/me/stats", people_only="true")["left"] == (story == "leavers")
    for packed in (False, True):
        assert not packed or packing.store(packing.make_pack(game_id(game)))
        GameFigures.objects.update(people_only=False)
        fill(apps, None)
        assert set(marked.all()) == stored
