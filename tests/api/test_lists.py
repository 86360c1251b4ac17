"""The list of games, and cursor pages."""

from urllib.parse import parse_qs, urlsplit

import pytest

from clubs.models import Membership, Player
from common.api.base import MAX_PAGE_SIZE
from games.models import Standing
from tests.support.queries import recorded_queries


def paths(rows):
    return [f"/games/{row['id']}" for row in rows]


def test_a_row_is_a_summary_of_the_view(ada, bo, cy, club):
    game = ada.duo(club, bo)
    view = bo.get(game)

    [row] = bo.all_of("/games")

    shared = ("id", "mode", "club", "status", "rules", "version", "turn", "teams", "winner")
    assert row == {name: view[name] for name in shared} | {
        "created_at": bo.all_of(f"{game}/events")[0]["at"],
        "ended_at": None,
        "rated": False,
        "rating_change": None,
        "void": False,
        "players": dict.fromkeys(view["seats"])
        | {each["seat"]: each["player"] for each in view["sitters"]},
        "sitters": view["sitters"],
        "your_seat": "north",
    }
    assert cy.all_of("/games") == []
    assert cy.all_of("/games", club=club["id"]) == [row | {"your_seat": None}]


def test_filters_combine_and_the_newest_comes_first(ada, bo, club, clock):
    def later(game):
        clock.advance(seconds=1)
        return game

    left, private = later(ada.solo(club=club["id"])), later(ada.solo())
    waiting, bos = later(ada.duo(club)), later(bo.solo(club=club["id"]))
    ada.post(f"{left}/leave")

    def listed(**query):
        return paths(ada.all_of("/games", limit=1, **query))

    assert listed() == listed(status="", mode="") == [waiting, private, left]
    assert listed(status="waiting,abandoned") == [waiting, left]
    assert listed(status=["waiting", "abandoned"]) == [waiting, left]
    assert listed(mode="solo") == [private, left]
    assert listed(club=club["id"]) == [bos, waiting, left]
    assert listed(club=club["id"], mode="solo", status="active") == [bos]
    assert ada.all_of("/games", status="abandoned")[0]["ended_at"]


def test_no_row_repeats_or_is_skipped_when_the_list_changes_between_pages(ada, clock):
    games = [ada.solo() for _ in range(6)]  # all in the same instant
    first = ada.get("/games", status="active", limit=2)

    ada.post(f"{paths(first['results'])[0]}/leave")
    clock.advance(seconds=1)
    ada.solo()

    assert sorted(paths(first["results"] + ada.all_of(first["next"]))) == sorted(games)


def test_a_full_last_page_has_no_next(ada, club):
    assert ada.get(f"/clubs/{club['id']}/members", limit=3)["next"] is None


@pytest.fixture
def crowd(club):
    """Over a thousand members, all tied on the leaderboard."""
    players = Player.objects.bulk_create(Player(display_name="Twin") for _ in range(1300))
    for model, more in [(Membership, {}), (Standing, {"games": 1})]:
        model.objects.bulk_create(model(club_id=club["id"], player=one, **more) for one in players)
    return {str(player.pk) for player in players}


def test_pages_have_a_usual_and_a_largest_size_and_get_through_any_tie(ada, club, crowd):
    board = f"/clubs/{club['id']}/leaderboard"
    assert len(ada.get(board)["results"]) == 50
    assert len(ada.get(board, limit=10**30)["results"]) == MAX_PAGE_SIZE

    rows = ada.all_of(board, limit=MAX_PAGE_SIZE)

    assert sorted(row["player"]["id"] for row in rows) == sorted(crowd)


def test_a_cursor_is_good_only_as_given_and_for_its_own_kind_of_list(ada, club):
    members = f"/clubs/{club['id']}/members"
    [cursor] = parse_qs(urlsplit(ada.get(members, limit=1)["next"]).query)["cursor"]

    assert len(ada.get(members, cursor=cursor)["results"]) == 2
    for path, sent in [(members, cursor[1:]), (members, cursor[:-1]), ("/games", cursor)]:
        assert ada.refusal("GET", path, params={"cursor": sent}) == (400, "invalid")


def test_a_list_takes_the_same_queries_however_long(ada, bo, club):
    for _ in range(5):
        ada.duo(club, bo)

    for path in ("/games", "/invites", "/clubs", f"/clubs/{club['id']}/members"):
        with recorded_queries() as queries:
            ada.get(path)
        assert 0 < len(queries) <= 3, queries
