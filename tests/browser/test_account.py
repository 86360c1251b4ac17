import json
import re

from playwright.sync_api import expect

from tests.api.world import PASSWORD, register
from tests.browser.tab import LIMIT_MS
from tests.live.listening import the_rest
from tests.support import sse
from tests.support.mailbox import shared_mailbox
from tests.support.provider import shared_provider
from tests.support.server import Server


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


def test_an_email_is_confirmed_and_then_resets_a_forgotten_password(visit, server, ada, username):
    eve, address = register(server.nobody, username), f"{username}@straße.example"
    mailed_to = f"{username}@xn--strae-oqa.example"
    eve.post("/me/identities", id_token=shared_provider().token(username), password=PASSWORD)
    tab = visit(eve, "/account")
    tab.submit("Add email", Email=address, Your_password=PASSWORD)
    expect(tab.region("Email")).to_contain_text("a link is on its way")

    elsewhere = visit(ada)
    elsewhere.page.goto(shared_mailbox().link(mailed_to))
    elsewhere.submit("Sign in", Username=username, Password=PASSWORD)
    elsewhere.button("Sign in anyway").click()
    expect(elsewhere.region("Email")).to_contain_text(f"Your email is {address}.")

    tab.button("Sign out").click()
    tab.link("Forgot your password?").click()
    tab.submit("Send a link", Email=address.title())
    link = shared_mailbox().link(mailed_to)
    tab.page.goto(link)
    tab.submit("Set password", New_password="king of trumps")
    expect(tab.main).to_contain_text(f"Your username is {username}.")
    expect(tab.notice).to_contain_text("You can no longer sign in with 127.0.0.1")
    assert "code" not in tab.page.url
    expect(elsewhere.link("Sign in")).to_be_visible()

    elsewhere.page.goto(link)
    form = elsewhere.submit("Set password", New_password="jack of trumps")
    expect(form.get_by_role("alert")).to_contain_text("wrong, used or out of date")


def test_a_device_is_signed_out_an_identity_unlinked_and_the_data_saved(visit, server, username):
    eve, token = register(server.nobody, username), shared_provider().token(username)
    eve.post("/me/identities", id_token=token, password=PASSWORD)
    phone = eve.signed_in(server.nobody.post("/auth/oidc", id_token=token))
    tab = visit(eve, "/account")

    with sse.stream(phone, "/me/stream") as messages:
        tab.region("Devices").get_by_role("button").click()
        the_rest(messages)
    expect(tab.region("Devices").get_by_role("listitem")).to_have_text([re.compile("This device")])

    tab.region("Linked sign-ins").get_by_role("button").click()
    tab.button("Unlink").click()
    expect(tab.region("Linked sign-ins")).to_be_hidden()

    with tab.page.expect_download() as download:
        tab.button("Download my data").click()
    held = json.loads(download.value.path().read_text())
    assert (held["player"]["username"], held["identities"]) == (username, [])


def test_a_link_from_staff_sets_a_password_with_no_mail_server(browser, tmp_path):
    with Server(tmp_path) as server, browser.new_page() as page:
        page.set_default_timeout(LIMIT_MS)
        add = ("createsuperuser", "--noinput", "--username", "root")
        assert server.run(*add, DJANGO_SUPERUSER_PASSWORD=PASSWORD).returncode == 0
        page.goto(f"{server.url}/admin/clubs/player/add/")
        page.get_by_label("Username").fill("root")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        page.get_by_label("Username").fill("eve")
        page.get_by_role("button", name="Save", exact=True).click()
        page.get_by_role("button", name="Issue a reset link").click()

        page.goto(page.locator("#reset-link").inner_text())
        page.get_by_role("textbox", name="New password").fill("king of trumps")
        expect(page.get_by_role("link", name="Ask for a new link")).to_be_hidden()
        page.get_by_role("button", name="Set password").click()

        expect(page.get_by_role("main")).to_contain_text("Your username is eve.")
        assert server.nobody.post("/auth/login", username="eve", password="king of trumps")
