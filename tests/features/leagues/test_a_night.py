"""A league night on real processes, as its people would have it."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psycopg
import pytest
from playwright.sync_api import expect

from tests.browser.conftest import browser, visit
from tests.features.leagues.night import game_of
from tests.support import sse
from tests.support.client import Caller
from tests.support.play import eventually, is_over, plain_move
from tests.support.server import Server, WebProcess

__all__ = ["browser", "visit"]
pytestmark = [
    pytest.mark.twice,
    pytest.mark.skipif(not os.environ.get("REDIS_URL"), reason="Needs PostgreSQL and Redis."),
]

#: Presses the first thing that the table offers, as a hurried player would.
PLAY_ON = """
setInterval(() => {
  const named = (words) => [...document.querySelectorAll(".dock button:enabled")]
    .find((each) => each.textContent.startsWith(words) && each.ariaDisabled !== "true");
  const card = document.querySelector(".hand button:not([aria-disabled])");
  (named("Look") ?? named("3") ?? card)?.click();
}, 150);
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("night")) as running:
        yield running


@pytest.fixture
def second(server):
    with WebProcess("web", server.folder, server.env) as running:
        yield running


def through(web, player):
    return Caller(web.nobody.http, player.token, player.player)


def sql(server, statement):
    with psycopg.connect(server.env["DATABASE_URL"]) as database:
        found = database.execute(statement)
        return found.fetchone()[0] if found.description else None


def a_club(server, count):
    people = [server.nobody.guest(f"Player {number}") for number in range(count)]
    organiser = server.nobody.guest("Olive")
    return organiser, organiser.found_club(*people), people


def enter_pairs(organiser, league, people):
    for two in zip(people[::2], people[1::2], strict=True):
        organiser.post(f"{league}/pairs", players=[each.id for each in two])


def test_sixteen_people_finish_a_knockout_and_four_of_them_in_chromium(server, second, visit):
    organiser, club, people = a_club(server, 16)
    desk = visit(organiser, f"/club/{club['id']}")
    desk.page.get_by_text("New league").click()
    desk.page.get_by_text("House rules of the games").click()
    desk.page.locator("form").filter(has=desk.button("Make league")).get_by_label(
        "Most hands"
    ).fill("1")
    desk.submit("Make league", League_name="Friday <b>Cup</b>")
    expect(desk.page.get_by_role("heading", level=1)).to_have_text("Friday <b>Cup</b>")
    league = "/leagues/" + desk.page.url.rsplit("/", 1)[1]
    route = league.replace("leagues", "league")
    webs = (server, second)
    tabs = {
        player.id: visit(player, route, on=webs[place % 2], script=PLAY_ON)
        for place, player in enumerate(people[:4])
    }
    asker, partner, *_ = tabs.values()
    asker.page.get_by_label("Your partner").select_option(people[1].id)
    asker.button("Sign up").click()
    partner.button("Accept").click()
    expect(desk.page.get_by_label("First player")).not_to_contain_text("Player 0")
    desk.page.get_by_label("First player").select_option(people[2].id)
    desk.page.get_by_label("Second player").select_option(people[3].id)
    desk.submit("Enter pair", Pair_name="Nil Desperandum")
    expect(desk.region("Pairs")).to_contain_text("Nil Desperandum")
    enter_pairs(organiser, league, people[4:])
    others = {each.id: through(webs[at % 2], each) for at, each in enumerate(people[4:])}

    def play_table(match):
        game = game_of(match)
        seats = {seat: each["player"]["id"] for seat, each in organiser.get(game)["seats"].items()}
        for player in filter(None, map(others.get, seats.values())):
            player.post(f"{game}/ready")

        def over():
            view = organiser.get(game)
            while view["turn"] and (player := others.get(seats[view["turn"]["seat"]])):
                route, body = plain_move(player.get(game))
                view = player.post(f"{game}/{route}", **body)
            return is_over(view)

        eventually(over, 180)

    for number, name in enumerate(("Open round 1", "Open semi-finals", "Open final"), 1):
        desk.button(name).click()
        if number == 1:
            desk.button("Start the league").click()
        expect(desk.button(name)).to_have_count(0)
        matches = organiser.get(league)["schedule"][number - 1]["matches"]
        with ThreadPoolExecutor(4) as pool:
            awaited = [each["id"] for match in matches for each in match["table"]["not_ready"]]
            tables = [pool.submit(play_table, match) for match in matches]
            if number == 1:
                expect(desk.main).to_contain_text("Waiting for Player 0 and Player 1")
            for tab in filter(None, map(tabs.get, awaited)):
                tab.group("Your table is ready").get_by_role("button", name="I'm ready").click()
            for tab in filter(None, map(tabs.get, awaited)):
                tab.link("Back to the league").click()
            for table in tables:
                table.result()

    done = organiser.get(league)
    decided = [match["decided_by"] for each in done["schedule"] for match in each["matches"]]
    assert (done["status"], decided) == ("finished", ["play"] * 7)
    best = organiser.get(f"{league}/standings")["results"][0]["pair"]
    winners = best["name"] or " & ".join(each["display_name"] for each in best["players"])
    for tab in (desk, asker):
        expect(tab.main).to_contain_text(f"Winners: {winners}")
    assert "none failed" in server.run("audit").stdout


def test_a_kill_in_the_middle_of_opening_a_round_leaves_none_of_its_games(server, second):
    organiser, club, people = a_club(server, 8)
    made = organiser.post("/leagues", club=club["id"], name="Cup", format="swiss")
    enter_pairs(organiser, league := f"/leagues/{made['id']}", people)
    waiting = (
        "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'leagues_match'::regclass"
    )

    def open_it():
        with suppress(httpx.TransportError):
            through(second, organiser).send("POST", f"{league}/rounds", {"number": 1})

    # The matches are written last, so by then the transaction holds all the round's games.
    with psycopg.connect(server.env["DATABASE_URL"]) as holder:
        holder.execute("LOCK TABLE leagues_match IN SHARE MODE")
        threading.Thread(target=open_it).start()
        eventually(lambda: sql(server, waiting))
        second.stop()

    assert organiser.get(league)["status"] == "entering"
    assert organiser.all_of("/games", club=club["id"]) == []
    organiser.post(f"{league}/rounds", number=1)
    assert len(organiser.all_of("/games", club=club["id"])) == 2


def test_presence_is_right_across_processes_and_after_a_crash(server, second):
    ada, bo, cy = map(server.nobody.guest, ("Ada", "Bo", "Cy"))
    for friend in (bo, cy):
        ada.put(f"/me/friends/{friend.id}")
        friend.put(f"/me/friends/{ada.id}")

    def online(web):
        rows = through(web, ada).all_of("/me/friends")
        return {row["player"]["display_name"] for row in rows if row["online"]}

    assert online(server) == set()
    with sse.stream(through(second, bo), "/me/stream"), sse.stream(cy, f"{cy.solo()}/stream"):
        eventually(lambda: online(server) == online(second) == {"Bo", "Cy"})
        second.stop()
        assert online(server) == {"Bo", "Cy"}
        # A minute passes, after which only a process that is alive reports again.
        sql(server, "UPDATE games_streamer SET seen_at = seen_at - interval '1 minute'")
        eventually(lambda: online(server) == {"Cy"})
