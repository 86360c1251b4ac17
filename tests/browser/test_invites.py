from playwright.sync_api import expect

from tests.browser.tab import advance
from tests.support.play import my_turn


def test_an_invite_is_declined_sent_again_and_withdrawn(visit, server, ada, bo):
    club = ada.found_club(server.nobody.guest("Cy"))
    host = visit(ada, ada.duo(club, turn_seconds=86_400))
    partner = host.page.get_by_label("Partner")
    expect(partner).to_contain_text("Cy")
    bo.post("/clubs/join", code=club["join_code"])
    other = server.nobody.guest("Di")
    friend = visit(bo, other.duo(other.found_club(bo), bo, turn_seconds=600))
    expect(friend.scores).to_be_visible()

    partner.select_option(label="Bo")
    host.button("Invite").click()
    expect(friend.group("Invite from Ada")).to_contain_text("1 day a turn")
    friend.button("Decline").click()
    expect(host.notice).to_have_text("Bo declined your invite.")
    expect(partner).to_have_value(bo.id)

    host.button("Invite").click()
    expect(friend.button("Accept")).to_be_visible()
    host.button("Cancel invite").click()
    expect(friend.notice).to_have_text("The invite from Ada was withdrawn.")
    expect(friend.button("Accept")).to_have_count(0)


def invite_from_the_club_page(visit, ada, bo):
    tab = visit(ada, f"/club/{ada.found_club(bo)['id']}")
    tab.page.get_by_label("Turn clock").select_option("300")
    tab.page.get_by_label("Bot level").select_option("casual")
    tab.button("Invite Bo").click()
    game = tab.game()
    invite = ada.patch(game, pace="instant")["invite"]["id"]
    tab.page.wait_for_function("(id) => localStorage['spades.sent']?.includes(id)", arg=invite)
    return tab, game, f"/invites/{invite}"


def test_a_host_who_went_elsewhere_is_called_to_the_table(visit, ada, bo):
    tab, game, invite = invite_from_the_club_page(visit, ada, bo)
    tab.link("Rules").click()
    tab.set_hidden(True)
    bo.post(f"{invite}/accept")
    expect(tab.page).to_have_title("Bo accepted your invite · Spades")
    tab.set_hidden(False)
    tab.link("Go to the table").click()
    assert tab.game() == game
    expect(tab.group("Bo accepted your invite")).to_have_count(0)

    tab.link("History").click()
    advance(game, [bo], lambda view: view["turn"]["seat"] == "south")
    assert my_turn(ada.get(game))
    call = tab.group("Your turn in your game with Bo")
    expect(call).to_contain_text("After 5 minutes, a bot moves for you.")
    expect(call.get_by_role("timer")).to_be_visible()
    tab.button("Dismiss").click()
    expect(call).to_have_count(0)
    expect(tab.page).to_have_title("History · Spades")


def test_an_answer_that_came_while_the_page_was_closed_is_told(visit, ada, bo):
    tab, _, invite = invite_from_the_club_page(visit, ada, bo)
    tab.page.goto("/healthz")
    bo.post(f"{invite}/accept")
    expect(tab.open("/rules").group("Bo accepted your invite")).to_be_visible()
