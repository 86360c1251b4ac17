"""Tables of one to four people, met by a link."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.tab import advance, to_play
from tests.support.play import is_over

BOTTOM = re.compile("bottom")
PHONE = {"width": 375, "height": 667}


@pytest.mark.slow
def test_four_browsers_meet_by_a_link_play_a_hand_and_all_reach_one_rematch(visit, ada):
    host = visit(ada, permissions=["clipboard-read", "clipboard-write"], viewport=PHONE)
    host.page.get_by_label("Clock with friends").select_option("300")
    host.page.get_by_text("House rules").click()
    host.page.get_by_label("Most hands").fill("1")
    host.button("Play with friends").click()
    host.button("Copy link").click()
    expect(host.notice).to_have_text("The link is copied.")
    route = host.page.evaluate("navigator.clipboard.readText()").split("#")[1]

    tabs = {"south": host}
    for seat, name in {"north": "Bo", "west": "Cy", "east": "Di"}.items():
        tabs[seat] = visit(route=route, viewport=PHONE)
        tabs[seat].submit("Take a seat", Your_name=name)
        expect(host.group(seat.title())).to_contain_text(name)
    game = host.game()
    ada.patch(game, pace="instant")
    for seat, tab in tabs.items():
        tab.button("Look at cards").click()
        expect(tab.group(seat.title())).to_have_class(BOTTOM)
        expect(tab.button("Hint")).to_have_count(0)

    view = ada.get(game)
    while not is_over(view):
        page = tabs[view["turn"]["seat"]].page
        choices = "[data-bid='3']" if view["phase"] == "bidding" else ".hand button"
        with page.expect_response(re.compile("/(bids|plays)$")) as answer:
            page.locator(f"{choices}:not([aria-disabled])").first.press("Enter")
        assert answer.value.status == 204
        view = ada.get(game)

    for seat, tab in tabs.items():
        ours = view["teams"]["north_south" if seat in ("north", "south") else "east_west"]
        total = tab.scores.get_by_role("row", name="Total").get_by_role("cell").first
        expect(tab.button("Review my play")).to_be_visible()
        expect(total).to_have_text(str(ours["score"]))

    tabs["west"].button("Rematch").click()
    expect(host.group("Invite from Cy")).to_contain_text("invites you to sit South")
    host.button("Accept").click()
    tabs["north"].button("Rematch").press("Enter")
    tabs["east"].button("Rematch").press("Enter")
    for seat, tab in tabs.items():
        expect(tab.button("Look at cards")).to_be_visible()
        expect(tab.group(seat.title())).to_have_class(BOTTOM)
    assert {tab.game() for tab in tabs.values()} == {f"/games/{ada.get(game)['rematch']}"}


@pytest.mark.slow
def test_the_host_moves_invites_removes_and_starts(visit, server, ada, bo):
    ada.found_club(server.nobody.guest("Cy"))
    game, code = ada.table(turn_seconds=600)
    host, friend = visit(ada, game), visit(bo)
    expect(host.page.get_by_label("Table code")).to_have_text(code)
    friend.submit("Join table", Table_code=f" {code[:3].lower()} {code[3:]}")
    friend.group("East").get_by_role("button", name="Sit here").click()
    expect(friend.group("East")).to_have_class(BOTTOM)
    expect(friend.button("Start")).to_have_count(0)

    host.group("West").get_by_role("button", name="Invite").click()
    host.button("Send invite").click()
    expect(friend.group("West")).to_contain_text("West, partner, invitedCy")
    host.button("Cancel").click()
    expect(friend.group("West")).to_contain_text("Empty seat")

    host.button("Remove").click()
    host.button("Remove for good").click()
    expect(friend.main).to_contain_text("The host removed you from this table")
    expect(friend.open(f"/table/{code}").main).to_contain_text("The host has removed")
    expect(friend.open("/table/222222").main).to_contain_text("No table has that code.")
    expect(friend.open("/table/%2E%2F").main).to_contain_text("That is not a table's code.")

    host.button("Start").click()
    expect(host.group("East")).to_contain_text("East bot")
    expect(host.button("Copy link")).to_be_visible()


@pytest.mark.slow
def test_one_who_drops_in_sits_at_the_next_deal_and_always_at_the_bottom(visit, server, ada, bo):
    game, code = ada.table(turn_seconds=600, rules={"blind_nil": False})
    bo.post(f"/tables/{code}/join")
    ada.post(f"{game}/start")
    cy = server.nobody.guest("Cy")
    tab = visit(cy, f"/table/{code}")
    expect(tab.advice).to_contain_text("You sit West at the next deal.")
    expect(tab.group("West")).to_have_class(BOTTOM)
    expect(tab.hand).to_have_count(0)
    late = server.nobody.guest("Di")
    late.post(f"/tables/{code}/join")
    expect(tab.region("People")).to_contain_text("East, from the next deal")

    advance(game, [ada, bo], lambda view: view["scoresheet"])
    expect(tab.cards).to_have_count(13)
    expect(tab.button("Check this deal")).to_be_visible()
    expect(tab.button("Review my play")).to_have_count(0)
    tab.link("Replay").click()
    expect(tab.main).to_contain_text("Hand 1, bidding")
    expect(tab.group("West")).to_contain_text("West bot")
    expect(tab.group("West")).to_have_class(BOTTOM)

    stranger = visit(route=f"/table/{code}")
    stranger.submit("Take a seat", Your_name="Ed")
    expect(stranger.main).to_contain_text("Every seat at this table is taken")


def test_phrases_show_on_their_seat_until_muted_and_alike_names_get_tags(visit, server, ada):
    twin = server.nobody.guest("ada")
    game, code = ada.table(turn_seconds=600)
    twin.post(f"/tables/{code}/join", seat="east")
    ada.post(f"{game}/start")
    advance(game, [twin, ada], to_play)
    tab = visit(ada, game)
    expect(tab.group("East")).to_contain_text(f"ada #{twin.player['tag']}")
    expect(tab.group("South")).to_contain_text(f"Ada #{ada.player['tag']}")

    twin.post(f"{game}/say", phrase="good_luck")
    expect(tab.group("East")).to_contain_text("Good luck!")
    tab.button("Say").click()
    tab.button("Mute phrases").click()
    twin.post(f"{game}/say", phrase="oops")
    tab.button("Thanks!").click()
    expect(tab.spoken).to_contain_text("You: Thanks!")
    assert "Oops" not in tab.page.locator("body").text_content()
    assert "Good luck" not in tab.group("East").text_content()


def test_the_host_removes_a_pest_and_locks_the_table(visit, server, ada, bo):
    game, code = ada.table(turn_seconds=None)
    tab = visit(ada, game)
    expect(tab.main).to_contain_text("No clock")
    tab.button("Start").click()
    expect(tab.scores).to_be_visible()
    bo.post(f"/tables/{code}/join")

    tab.region("People").get_by_role("button", name="Remove").click()
    tab.button("Remove for good").click()
    expect(tab.region("People")).to_be_hidden()
    tab.button("Lock").click()
    expect(tab.button("Unlock")).to_be_visible()

    assert server.nobody.guest().refusal("POST", f"/tables/{code}/join") == (403, "forbidden")


def test_history_shows_a_leaver_whose_seat_another_took(visit, server, ada, bo):
    game, code = ada.table()
    bo.post(f"/tables/{code}/join"), ada.post(f"{game}/start"), bo.post(f"{game}/leave")
    server.nobody.guest("Cy").post(f"/tables/{code}/join", seat="north")
    advance(game, [ada], lambda view: view["hand_number"] == 2)

    row = visit(bo, "/history").main.get_by_role("listitem")

    expect(row).to_contain_text("You left")
    expect(row).to_contain_text("Ada, Bo and Cy")
