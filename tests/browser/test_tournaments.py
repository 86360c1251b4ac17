import re

from playwright.sync_api import expect

from tests.api.world import register
from tests.browser.tab import advance
from tests.support.boards import hold, in_days, start_board
from tests.support.play import eventually, is_over


def test_a_visitor_starts_todays_deals_from_the_start_page(visit):
    tab = visit()
    expect(tab.region("Today's deals")).to_contain_text("Guests play unranked")

    tab.button("Play today's deals").click()

    game, guest = tab.game(), tab.player()
    label = guest.get(game)["tournament"]
    assert (label["board"], guest.get(f"/tournaments/{label['id']}")["boards"]) == (1, 6)
    for missing in ("Hint", "Say", "Cut the deck"):
        expect(tab.button(missing)).to_be_hidden()
    tab.button("Leave table").click()
    expect(tab.dialog).to_contain_text("uses this board up")
    tab.button("Leave for good").click()
    expect(tab.region("Boards").get_by_role("listitem").first).to_have_text("Board 1Left")
    tab.link("Past days").click()
    expect(tab.main.locator(f"a[href$='{label['id']}']")).to_contain_text("6 boards")


def test_an_admin_makes_a_tournament_plays_it_and_sees_how_it_went(visit, server, username, bo):
    ada, name = register(server.nobody, username), "<b>Cup</b>"
    club = ada.found_club(bo)
    tab = visit(ada, f"/club/{club['id']}", timezone_id="Asia/Tokyo")
    tab.page.get_by_text("New tournament").click()
    form = tab.submit("Make tournament", Name=name, Closes="2001-01-01T10:00")
    expect(form).to_contain_text("That time has already passed.")
    closes = in_days(3)
    form.get_by_role("spinbutton", name="Boards").fill("1")
    tab.submit("Make tournament", Closes=f"{closes[:10]}T12:00")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text(name)
    [made] = ada.all_of("/tournaments", club=club["id"])
    assert made["closes_at"] == f"{closes[:10]}T03:00:00.000Z"

    tab.button("Play board 1").click()
    game, results = tab.game(), f"/tournaments/{made['id']}/boards/1"
    ada.patch(game, pace="instant")
    eventually(lambda: ada.get(game)["turn"]["seat"] == "south", 600)  # it may have to compile
    advance(game, [ada], is_over)

    eventually(lambda: ada.get(results)["par_game"])
    board = ada.get(results)
    own, par = (
        f"{points:+}".replace("+0", "0") for points in (board["you"]["score"], board["par"])
    )
    chart = tab.page.get_by_role("img", name=f"You {own}. The expert {par}. 1 entrant")
    expect(chart).to_be_visible()
    tab.link("Review").click()
    expect(chart).to_be_visible()
    expect(tab.main).to_contain_text("of your 14 moves")
    tab.link("How the expert played it").click()
    expect(tab.main).to_contain_text("The expert on board 1")
    expect(tab.page).to_have_url(re.compile(board["par_game"]))
    tab.link("Back to the tournament").click()
    tab.link(name).click()
    percent = ada.get(f"/tournaments/{made['id']}")["you"]["percent"]
    expect(tab.region("Standings")).to_contain_text(f"1. {username} (you)1{round(percent, 1):g}%")

    member = visit(bo, f"/club/{club['id']}")
    expect(member.region("Tournaments")).to_contain_text(name)
    expect(member.page.get_by_text("New tournament")).to_be_hidden()


def test_an_admin_changes_a_tournament_deletes_it_and_cancels_another(visit, ada, bo):
    club = ada.found_club(bo)
    event, entered = hold(ada, club, rules={"bag_penalty": 7}), hold(ada, club, boards=1)
    tab = visit(ada, event.replace("tournaments", "tournament"))
    tab.page.get_by_text("Change tournament").click()
    tab.page.get_by_text("House rules of the boards").click()
    tab.page.get_by_label("Jokers", exact=True).check()
    tab.submit("Save", Name="Spring Cup")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Spring Cup")
    expect(tab.region("Rules")).to_contain_text("jokers are the top trumps")
    expect(tab.region("Rules")).to_contain_text("each bag costs 7")
    tab.button("Delete tournament").click()
    tab.button("Delete it").click()
    expect(tab.region("Tournaments").get_by_role("listitem")).to_have_count(1)

    playing = visit(bo, start_board(bo, entered))
    tab.region("Tournaments").get_by_role("link").click()
    tab.button("Cancel tournament").click()
    tab.button("Call it off").click()

    expect(tab.region("Tournaments")).to_contain_text("Cancelled")
    expect(playing.main).to_contain_text("The tournament was cancelled.")
    playing.link("Standings").click()
    expect(playing.region("Boards")).to_contain_text("nobody is ranked")
    expect(playing.region("For admins")).to_have_count(0)
