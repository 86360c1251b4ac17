"""Leagues, friends, seasons and slow games in the browser."""

from playwright.sync_api import expect

from tests.browser.tab import advance
from tests.support.play import my_turn

FITS = "(each) => each.scrollWidth <= each.clientWidth && each.scrollHeight <= each.clientHeight"
MIDDLES = (
    "(all) => all.map((each) => each.getBoundingClientRect()).map((at) => at.y + at.height / 2)"
)


def test_an_organiser_rules_and_the_bracket_fits_a_phone_and_a_television(server, visit, ada):
    people = [server.nobody.guest(f"Player {number}") for number in range(33)]
    club = ada.found_club(*people)
    made = ada.post("/leagues", club=club["id"], name="Cup", format="knockout")
    league = f"/leagues/{made['id']}"
    for place in range(16):
        players = [each.id for each in people[2 * place : 2 * place + 2]]
        ada.post(f"{league}/pairs", players=players, name=f"Pair {place + 1}")
    ada.post(f"{league}/rounds", number=1)
    tab = visit(ada, f"/league/{made['id']}", viewport={"width": 375, "height": 553})

    match = tab.region("Tables: Round 1").get_by_role("group", name="Pair 1 against Pair 16")
    expect(match).to_contain_text("0 of 4 ready")
    expect(tab.button("Open quarter-finals")).to_be_disabled()
    match.get_by_role("button", name="Rule").click()
    tab.dialog.get_by_label("Winner").select_option(label="Pair 16")
    tab.submit("Give ruling", Reason="<i>Late</i>")
    expect(match).to_contain_text("<i>Late</i>")
    expect(tab.region("Quarter-finals")).to_contain_text("Pair 16")
    tab.region("Pairs").get_by_role("button", name="Change").last.click()
    tab.dialog.get_by_label("Second player").select_option(people[32].id)
    tab.button("Save pair").click()
    expect(tab.region("Pairs")).to_contain_text("Player 30 & Player 32")
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 375
    first, second = (
        tab.region(name).locator(".match").evaluate_all(MIDDLES)
        for name in ("Round 1", "Quarter-finals")
    )
    assert all(abs((first[2 * at] + first[2 * at + 1]) / 2 - y) < 1 for at, y in enumerate(second))

    tab.page.set_viewport_size({"width": 1920, "height": 1080})
    tab.link("Big screen").click()
    screen = tab.page.locator(".television")
    expect(screen.get_by_role("group")).to_have_count(8)
    assert screen.evaluate(FITS)
    assert screen.evaluate("(each) => parseFloat(each.style.fontSize)") >= 24


def test_two_become_friends_and_one_press_invites(visit, ada, bo):
    asked, asker = visit(bo), visit(ada, f"/player/{bo.id}")

    asker.button("Add friend").click()
    asked.group("Friend request from Ada").get_by_role("button", name="Accept").click()

    expect(asker.notice).to_have_text("You and Bo are now friends.")
    expect(asker.open("/").region("Friends")).to_contain_text("BoOnline")
    asker.page.get_by_label("Clock with friends").select_option(label="3 days")
    asker.button("Invite Bo").click()
    invite = asked.group("Invite from Ada")
    expect(invite).to_contain_text("3 days a turn")
    expect(invite.get_by_role("timer")).to_contain_text("days")
    invite.get_by_role("button", name="Accept").click()
    expect(asker.group("North")).to_contain_text("Bo")


def test_turns_come_first_on_the_start_page_and_a_season_filters_the_leaderboard(visit, ada):
    club = ada.found_club()
    advance(ada.solo(club=club["id"], rules={"max_hands": 1}), [ada], lambda view: view["winner"])
    games = [ada.solo(turn_seconds=seconds) for seconds in (86_400, None, 604_800)]
    for game in games:
        advance(game, [ada], my_turn)
    ada.table()

    tab = visit(ada)

    rows = tab.region("Carry on playing").locator("li a")
    expect(rows).to_have_count(3)
    assert [row.get_attribute("href")[-36:] for row in rows.all()] == [
        games[at][-36:] for at in (0, 2, 1)
    ]
    board = tab.open(f"/club/{club['id']}").region("Leaderboard")
    for season, words in (("Last year", "No finished game fits"), ("All time", "Ada")):
        board.get_by_label("Season").select_option(label=season)
        expect(board).to_contain_text(words)
    board.get_by_label("Four people only").check()
    expect(board).to_contain_text("No finished game fits")
    expect(tab.page.locator(".banner")).to_have_count(0)
