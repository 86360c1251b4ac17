"""Play now, and ratings."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.play import eventually
from tests.support.queueing import registered


@pytest.mark.slow
def test_a_wait_is_shown_renewed_and_cancelled_and_then_ends_at_a_table(visit, server, ada, bo):
    ada.found_club(bo)
    tab = visit(ada)
    tab.page.get_by_label("Rated").check()
    tab.button("Play now").click()
    expect(tab.main).to_contain_text("Register to play rated games.")

    # Until Bo names Ada too, no match can come.
    tab.page.get_by_label("Rated").uncheck()
    tab.page.get_by_role("combobox", name="Game").select_option("whiz")
    tab.page.get_by_label("Partner for Play now").select_option(label="Bo")
    tab.button("Play now").click()
    expect(tab.main.get_by_role("timer")).to_have_text(re.compile(r"^0:\d\d$"))
    tab.page.reload()
    expect(tab.main).to_contain_text("Your partner must pick you")
    first = ada.get("/queue")
    assert (first["preset"], first["with"], first["status"]) == ("whiz", bo.id, "waiting")

    tab.link("Rules").click()
    expect(tab.group("Looking for a game")).to_be_visible()
    first = ada.get("/queue")
    tab.page.evaluate("dispatchEvent(new Event('offline'))")  # a new stream starts with a heartbeat
    eventually(lambda: ada.get("/queue")["expires_at"] > first["expires_at"])
    assert ada.get("/queue")["id"] == first["id"]
    tab.button("Cancel").click()
    expect(tab.group("Looking for a game")).to_have_count(0)
    assert ada.get("/queue")["status"] == "cancelled"

    tab.link("Play").click()
    tab.page.get_by_label("Partner for Play now").select_option(label="Bo")
    tab.button("Play now").click()
    expect(tab.button("Cancel")).to_be_visible()
    strangers = [server.nobody.guest(name) for name in ("Cy", "Di")]
    bo.post("/queue", preset="whiz", **{"with": ada.id})
    for player in strangers:
        player.post("/queue", preset="whiz")
    expect(tab.page.locator(".seat.top")).to_contain_text("Bo")
    game = tab.game()
    for player in (ada, bo, *strangers):
        player.post(f"{game}/leave")


@pytest.mark.slow
def test_a_no_show_is_explained_and_changes_a_rating(visit, server):
    me, *others = registered(server.nobody, 4)
    tab = visit(me)
    tab.page.get_by_label("Rated").check()
    tab.button("Play now").click()
    expect(tab.main).to_contain_text("A rated game has no bots.")
    for player in others:
        player.post("/queue", rated=True)
    game = tab.game()
    tab.button("Leave table").click()
    expect(tab.dialog).to_contain_text("Leaving forfeits this rated game")
    tab.button("Leave for good").click()
    expect(tab.button("Play now")).to_be_visible()

    rating = me.get(f"/players/{me.id}")["rating"]
    expect(tab.open(game).main).to_contain_text("ran out of time before the first card")
    expect(tab.main).to_contain_text(f"Your rating fell by {1500 - rating['value']}.")
    expect(tab.region("People")).to_contain_text(f"{rating['value']} (provisional)")

    # Nobody here has the ten games that the leaderboard asks for.
    expect(tab.open("/leaderboard").main).to_contain_text("Nobody has played enough")
    rows = {"results": [{"player": me.player, "rating": rating}], "next": None}
    tab.page.route("**/v1/leaderboard", lambda route: route.fulfill(json=rows))
    tab.page.reload()
    expect(tab.main.get_by_role("cell").first).to_have_text(str(rating["value"]))
    tab.main.get_by_role("link", name=me.player["display_name"]).click()
    expect(tab.main).to_contain_text("(provisional), from 1 rated game.")
    expect(tab.button("Block")).to_have_count(0)
