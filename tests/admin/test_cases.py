"""What a player's and a club's pages gather, how things are found, and where links lead."""

import csv
import re
from io import StringIO

import pytest
from django.contrib.auth.models import Permission

from games.admin.permissions import allowed
from games.repair import rounds
from tests.admin.desk import (
    ACTIONS,
    CLUBS,
    GAMES,
    PLAYERS,
    RATINGS,
    REPORTS,
    Desk,
    page,
    panel,
    text,
)
from tests.admin.tables import finished, play_on
from tests.features.ratings.conftest import four
from tests.features.ratings.rated import by_seat, play, under_way
from tests.support.provider import shared_provider
from tests.support.queueing import rated_game

__all__ = ["four"]


@pytest.fixture
def forfeited(four):
    """A rated game that North left, and South's report of that."""
    game = rated_game(four)
    play(game, under_way)
    seated = by_seat(game, four)
    seated["north"].post(f"{game}/leave")
    play(game)
    asked = {"player": seated["north"].id, "reason": "quitting", "game": game[-36:]}
    return game, seated, seated["south"].post("/reports", **asked)


def test_a_players_page_is_their_whole_case(manager, forfeited, ada, club):
    game, seated, _ = forfeited
    north = seated["north"]
    north.post("/clubs/join", code=club["join_code"])
    ada.delete(f"/clubs/{club['id']}/members/{north.id}?ban=true")
    north.post("/reports", player=ada.id, reason="name")
    manager.act(PLAYERS, "suspend", north, until="1", reason="Leaves games")

    html = manager.html(page(PLAYERS, north))

    assert f"Quitting {seated['south'].player['display_name']} Open" in panel(
        html, "Reports of them"
    )
    assert "Name Ada Open" in panel(html, "Reports by them")
    assert "Reason: Leaves games" in panel(html, "Sanctions")
    assert "Banned from Tuesday Spades." in panel(html, "Sanctions")
    assert f"Game {game[-36:][:8]} Rated, forfeited Make void" in panel(html, "Forfeits")
    rating = ada.get(f"/players/{north.id}")["rating"]["value"]
    [chart] = [
        each.chart for each in manager.get(page(PLAYERS, north)).context["panels"] if each.chart
    ]
    assert [point.values[0] for point in chart.points] == [1500, rating]
    assert "Matched" in panel(html, "The queue")
    assert re.search(r"Mu \d+\.\d, sigma \d\.\d<", manager.html(page(RATINGS, north)))


def test_a_report_gives_tags_seats_and_who_closed_it(manager, forfeited):
    _, seated, report = forfeited

    manager.act(REPORTS, "lock_name", report, reason="Keeps changing it")

    shown = text(manager.html(page(REPORTS, report)))
    assert f"#{seated['north'].player['tag']}" in shown
    assert "The player sat North. The reporter sat South." in shown
    assert "Closed by: manager" in shown
    assert "Closing note: Keeps changing it" in shown
    assert seated["north"].get("/me")["name_locked"]


@pytest.mark.twice
def test_a_clubs_page_shows_its_life(auditor, club, ada, bo, cy, clock):
    play_on(ada.duo(club, bo, rules={"max_hands": 1}))
    clock.advance(weeks=1)
    ada.duo(club)
    clock.advance(hours=2)
    bo.get("/me")

    answer = auditor.get(page(CLUBS, club))

    weeks = [point.values[0] for point in answer.context["panels"][0].chart.points]
    assert (len(weeks), [each for each in weeks if each]) == (12, [1, 1])
    assert {"Ada", "Bo"} < set(panel(answer.text, "Leaderboard").split())
    members = answer.context["inline_admin_formsets"][0].formset.get_queryset()
    assert [str(each.player) for each in members] == ["Bo", "Ada", "Cy"]


def test_members_download_as_csv_that_runs_no_formula(auditor, nobody, ada):
    names = ["=1+1", "+x", "-x", "@x", "\uff1dx", 'a;=b"', "a, =b", "Zoë 李", "Ann-Marie"]
    club = ada.found_club(*map(nobody.guest, names))
    address = f"{CLUBS}{club['id']}/members.csv"

    answer = auditor.get(address)

    assert answer.content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(StringIO(answer.content.decode("utf-8-sig"))))
    assert [row["Name"] for row in rows[::-1]] == [
        *(
            "Ada",
            "'=1+1",
            "'+x",
            "'-x",
            "'@x",
            "'\uff1dx",
            "a;'=b\"",
            "a,' =b",
            "Zoë 李",
            "Ann-Marie",
        )
    ]
    assert (rows[-1]["Tag"], rows[-1]["Role"]) == (f"#{ada.player['tag']}", "owner")
    assert Desk("idle").get(address).status_code == 403


@pytest.mark.twice
def test_search_finds_a_tag_a_tables_code_and_an_identity(manager, nobody, ada, settings):
    settings.OIDC_PROVIDERS = [shared_provider().entry]
    bob = nobody.signed_in(nobody.post("/auth/oidc", id_token=shared_provider().token("sub-77")))
    bob.patch("/me", display_name="Bob")
    other = next(
        each
        for each in iter(lambda: nobody.guest("Bob"), None)
        if each.player["tag"] != bob.player["tag"]
    )
    (game, code), tag = bob.table(), bob.player["tag"]
    other.table()
    report, _ = (ada.post("/reports", player=each.id, reason="name") for each in (bob, other))

    for term in (f"#{tag}", f"bob #{tag.lower()}", tag):
        assert bob.id in manager.listed(PLAYERS, q=term)
        assert other.id not in manager.listed(PLAYERS, q=term)
        assert manager.listed(GAMES, q=term) == {game[-36:]}
    assert manager.listed(REPORTS, q=f"Bob #{tag}") == {report["id"]}
    assert manager.listed(PLAYERS, q=f"nobody #{tag}") == set()
    assert manager.listed(PLAYERS, q="sub-77") == {bob.id}
    assert manager.listed(GAMES, q=f" {code[:3].lower()}-{code[3:]}") == {game[-36:]}


def test_history_says_from_and_to_and_is_found_by_a_players_name(root, club, nobody, dee):
    dan = nobody.guest("Dan")
    root.save(page(CLUBS, club), newcomer=dan.id)
    root.act(PLAYERS, "deactivate", dan)
    root.save(page(PLAYERS, dee), display_name="Deirdre", is_staff="on")

    assert len(root.listed(ACTIONS, q="dan")) == 2
    assert root.history(PLAYERS, dee) == [
        "root Renamed. Access set to: staff. From “dee” to “Deirdre”. It was: none."
    ]


def test_what_is_already_so_says_that_and_leaves_no_entry(root, club, ada, bo):
    game = finished(ada)

    answers = [
        root.save(page(CLUBS, club), newcomer=bo.id),
        root.save(page(PLAYERS, bo)),
        root.act(GAMES, "bring_back", game),
        *(root.act(PLAYERS, each, bo) for each in ("reactivate", "lift_suspension", "unlock_name")),
    ]

    assert ["already so" in each for each in answers] == [True] * 6
    assert root.listed(ACTIONS) == set()


@pytest.mark.slow
def test_every_link_opens_for_whoever_is_shown_it(root, forfeited, club, ada, bo):
    ada.duo(club, bo)
    ada.post("/reports", player=bo.id, reason="name")
    root.act(PLAYERS, "lock_name", bo)
    while rounds.audit_next():
        pass

    for codename in (name for name in allowed() if name.startswith("view_")):
        desk = Desk(codename)
        desk.player.user_permissions.add(Permission.objects.get(codename=codename))
        assert len(desk.crawl()) > 2  # which insists on a 200

    refused = desk.get("/admin/auth/group/")
    assert (refused.status_code, "lacks the permission" in refused.text) == (403, True)


def test_a_game_is_made_void_from_a_players_page(manager, auditor, forfeited):
    game, seated, _ = forfeited
    address = f"{GAMES}action/make_void/?ids={game[-36:]}&amp;from_page=1"

    assert address not in auditor.html(page(PLAYERS, seated["south"]))
    assert address in manager.html(page(PLAYERS, seated["south"]))
    asked = manager.client.get(address.replace("&amp;", "&"))
    assert [row.pk.hex for row, _ in asked.context["rows"]] == [game[-36:].replace("-", "")]


def test_the_replay_charts_the_scores_and_reviews_any_seat(auditor, ada):
    game = ada.solo(rules={"max_hands": 2})
    play_on(game)
    review = page(GAMES, game, "review")

    chart = auditor.get(page(GAMES, game, "replay")).context["chart"]

    sheet = ada.get(game)["scoresheet"]
    assert [list(point.values) for point in chart.points[1:]] == [
        [row["teams"][team]["score"] for team in ("north_south", "east_west")] for row in sheet
    ]
    own = ada.get(f"{game}/hands/1/review")["moves"]
    assert auditor.get(review, seat="south", hand=1).json()["moves"] == [
        each | {"by": "player"} for each in own
    ]
    assert [each["by"] for each in auditor.get(review, seat="west", hand=2).json()["moves"]] == [
        "bot"
    ] * 14
    for query, status in (({"hand": 3}, 404), ({"hand": "x"}, 400), ({"seat": "up"}, 400)):
        assert auditor.get(review, **{"seat": "west"} | query).status_code == status
    assert Desk("idle").get(review, seat="west").status_code == 403
