import re

from playwright.sync_api import expect

PASSWORD = "queen of trumps"


def test_a_newcomer_chooses_a_name(visit):
    tab = visit(route="/history")
    expect(tab.main).to_contain_text("Sign in to see your games")
    expect(tab.main).not_to_contain_text("No games yet")
    tab.link("Clubs").click()
    tab.link("register or choose a name").click()
    tab.submit("Play as a guest", Your_name="Émile")
    expect(tab.button("Join club")).to_be_visible()
    me = tab.player().get("/me")
    assert (me["display_name"], me["guest"]) == ("Émile", True)

    tab.link("Émile").click()
    tab.submit("Save name", Name_at_the_table="Zoë")
    expect(tab.link("Zoë")).to_be_visible()
    guest = tab.player()
    tab.button("Delete account").click()
    expect(tab.dialog).to_contain_text("the last person will end")
    tab.button("Delete for good").click()
    expect(tab.link("Sign in")).to_be_visible()
    assert guest.refusal("GET", "/me") == (401, "not_authenticated")


def test_a_guest_is_warned_before_signing_in_and_a_busy_server_is_waited_for(
    visit, server, ada, username
):
    server.nobody.post("/auth/register", username=username, password=PASSWORD, display_name="Bo")
    ada.solo(club=ada.found_club()["id"])
    tab = visit(ada, "/account")
    tab.submit("Sign in", Username=username, Password=PASSWORD)
    expect(tab.dialog).to_contain_text("for good, with the name Ada, 1 game and 1 club.")
    tab.button("Cancel").click()
    assert tab.player().id == ada.id

    tab.refuse_as_busy("**/auth/login")
    tab.button("Sign in").click()
    tab.button("Sign in anyway").click()
    expect(tab.notice).to_have_text("The server is busy. Trying again…")
    tab.page.unroute("**/auth/login")
    expect(tab.notice).to_have_text("You are signed in as Bo.")


def test_a_game_that_you_left_is_not_offered_to_carry_on(visit, ada, bo):
    solo = bo.solo()
    left = ada.duo(ada.found_club(bo), bo, turn_seconds=600)
    bo.post(f"{left}/leave")
    tab = visit(bo)
    offered = tab.region("Carry on playing").get_by_role("link")
    expect(offered).to_have_attribute("href", "#" + solo.replace("games", "game"))
    tab.link("History").click()
    expect(tab.page.get_by_role("link", name="Duo: Ada and Bo")).to_contain_text("You left")


def test_a_guest_registers_signs_out_and_signs_in(visit, server, username):
    guest = server.nobody.signed_in(server.nobody.post("/auth/guest"))
    game = guest.solo()
    tab = visit(guest, "/account")
    form = tab.submit("Register", Username=username, Password="short")
    expect(form.get_by_role("alert")).to_contain_text("too short")
    tab.submit("Register", Username=username, Password=PASSWORD)
    tab.link(username).click()
    tab.button("Sign out").click()
    expect(tab.link("Sign in")).to_be_visible()

    expect(tab.open(game).main).to_contain_text("Sign in to open that page.")
    form = tab.submit("Sign in", Username=username, Password="wrong")
    expect(form.get_by_role("alert")).to_have_text(re.compile(r"password.*\.$"))
    tab.submit("Sign in", Username=username, Password=PASSWORD)
    expect(tab.button("Look at cards")).to_be_visible()
