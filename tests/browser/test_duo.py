import re

from playwright.sync_api import expect

from tests.browser.tab import advance, events_of, to_play
from tests.support.play import eventually, is_over, my_turn

PASSWORD = "queen of trumps"
CLOCK = re.compile(r"^\d:\d\d$")


def test_two_friends_meet_in_a_club_and_play_a_hand(visit, username):
    host, friend = visit(), visit()
    host.link("Play Duo").click()
    host.link("Sign in").first.click()
    host.submit("Register", Username=username, Password=PASSWORD, Display_name="Ada")
    host.submit("Found club", Club_name="Tuesday Spades")
    code = host.page.get_by_role("status", name="Join code").inner_text()
    friend.link("Play Duo").click()
    friend.submit("Join club", Join_code=code.lower())
    expect(friend.page.get_by_role("region", name="Members")).to_contain_text("Ada")

    host.page.get_by_label("Bot level").select_option("casual")
    host.page.get_by_label("Turn clock").select_option("300")
    host.button(f"Invite {friend.player().player['display_name']}").click()
    invite = friend.group("Invite from Ada")
    expect(invite.get_by_role("timer")).to_have_text(CLOCK)
    expect(host.main.get_by_role("timer")).to_have_text(CLOCK)
    game, ada = host.game(), host.player()
    ada.patch(game, pace="instant")
    friend.button("Accept").click()

    tabs = {"south": host, "north": friend}
    for seat, tab in tabs.items():
        tab.button("Look at cards").click()
        expect(tab.group(seat.title())).to_have_class(re.compile("bottom"))

    def a_person_moves():
        view = ada.get(game)
        return (view["scoresheet"] or view["turn"]["seat"] in tabs) and view

    while not (view := eventually(a_person_moves))["scoresheet"]:
        tab = tabs[view["turn"]["seat"]]
        if view["phase"] == "bidding":
            expect(tab.main.get_by_role("timer")).to_have_text(CLOCK)
            tab.button("3").click()
            expect(tab.spoken).to_contain_text("You bid 3.")
        else:
            tab.expect_to_show(tab.player().get(game))
            tab.play_a_card()

    score = str(view["teams"]["north_south"]["score"])
    for tab in tabs.values():
        total = tab.scores.get_by_role("row", name="Total").get_by_role("cell").first
        expect(total).to_have_text(score)
        expect(tab.button("Check this deal")).to_be_visible()


def test_an_away_player_comes_back_and_then_leaves(visit, ada, bo):
    game = ada.duo(ada.found_club(bo), bo, turn_seconds=1)
    tab = visit(bo, game)
    expect(tab.group("North")).to_contain_text("Away")
    expect(tab.main).to_contain_text("the game is paused")
    tab.button("I'm back").click()
    assert eventually(lambda: events_of(bo, game, "seat_back"))[0]["data"] == {"seat": "north"}

    tab.button("Leave table").click()
    tab.button("Leave for good").click()
    expect(tab.button("Play solo")).to_be_visible()
    assert ada.get(game)["seats"]["north"]["left"]


def test_a_rematch_invites_the_partner_and_the_leaderboard_counts_the_game(visit, ada, bo):
    club = ada.found_club(bo)
    game = ada.duo(club, bo, turn_seconds=600, rules={"target_score": 100})
    won = int(advance(game, [ada, bo], is_over)["winner"] == "north_south")
    tab = visit(bo, game)
    expect(tab.button("Rematch")).to_be_visible()
    ada.post(f"{game}/rematch")
    expect(tab.group("Invite from Ada")).to_be_visible()

    tab.open(f"/club/{club['id']}")
    row = tab.page.get_by_role("table", name="Leaderboard").get_by_role("row", name="Bo")
    expect(row.get_by_role("cell").nth(0)).to_have_text(str(won))
    expect(row.get_by_role("cell").nth(1)).to_have_text("1")


def test_a_member_watches_without_a_hand_until_removed(visit, ada, bo):
    club = ada.found_club(bo)
    game = ada.solo(club=club["id"])
    advance(game, [ada], to_play)
    tab = visit(bo, game)
    expect(tab.main).to_contain_text("You are watching. Ada to")
    expect(tab.hand).to_have_count(0)
    ada.delete(f"/clubs/{club['id']}/members/{bo.id}")
    expect(tab.main).to_contain_text("There is no such game")


def test_names_stay_text(visit, server):
    markup = "<img src=x onerror=alert(1)>"
    host, friend = server.nobody.guest(markup), server.nobody.guest("<b>Bo</b>")
    club = host.found_club(friend, name="<i>Club</i>")
    game = host.duo(club, turn_seconds=600)
    tab = visit(friend, f"/club/{club['id']}")
    planted = tab.page.locator("img[src=x], i, b:text-is('Bo')")
    host.post(f"{game}/invites", player=friend.id)
    expect(tab.group(f"Invite from {markup}")).to_contain_text("<i>Club</i>")
    expect(tab.main).to_contain_text(markup)
    expect(planted).to_have_count(0)

    tab.button("Accept").click()
    expect(tab.group("South")).to_contain_text(markup)
    expect(tab.group("North")).to_contain_text("<b>Bo</b>")
    advance(game, [host, friend], lambda view: view["last_trick"] and my_turn(view))
    expect(tab.page.get_by_role("region", name="Last trick")).to_contain_text(markup)
    expect(planted).to_have_count(0)
