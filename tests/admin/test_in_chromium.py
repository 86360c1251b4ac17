"""An organiser's evening, in a real browser against a real server filled by `demo`."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.admin.desk import CLUBS, GAMES, GROUPS, PASSWORD, PLAYERS, REPORTS
from tests.support.browser import chromium
from tests.support.play import eventually
from tests.support.server import Server

pytestmark = pytest.mark.slow

PATIENCE = 30_000
PHONE = {"width": 375, "height": 553}
#: Alters a person's bid in the game with Jokers alone, as somebody with the database's keys could.
FORGERY = """
from games.models import Event
from tests.admin.tables import tamper
bids = Event.objects.filter(type="bid_made", game__jokers=True, game__deuces=False)
bid = bids.filter(data__by="player").earliest("at")
tamper(f"/games/{bid.game_id}", bid.seq, data=bid.data | {"by": "away"})
"""
STAFF = """
from tests.admin.desk import Desk
Desk("manager", group="Club managers"), Desk("auditor", group="Auditors")
from clubs.models import Player
Player.objects.filter(reports__reason="name").update(display_name="W" * 64)
"""


def sign_in(context, username):
    page = context.new_page()
    page.goto("/admin/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    expect(page.get_by_role("navigation", name="Sections")).to_be_visible()
    return page


@pytest.fixture(scope="module")
def signed_in(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("admin")) as server, chromium() as browser:
        create = ("createsuperuser", "--noinput", "--username", "root")
        assert server.run(*create, DJANGO_SUPERUSER_PASSWORD=PASSWORD).returncode == 0
        assert server.run("demo").returncode == 0
        assert server.run("shell", "-c", FORGERY + STAFF).returncode == 0
        expect.set_options(timeout=PATIENCE)
        page = sign_in(browser.new_context(base_url=server.url), "Root")
        page.server = server
        yield page


@pytest.fixture
def page(signed_in):
    page, errors = signed_in.context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("response", lambda answer: answer.status >= 400 and errors.append(answer.url))
    page.goto("/admin/")
    yield page
    page.close()
    assert not errors


def open_section(page, name):
    menu = page.get_by_role("navigation", name="Sections")
    menu.get_by_text("More").click()
    menu.get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", name=name, level=1)).to_be_visible()


def open_first(page):
    page.locator("#result_list tbody th a").first.click()


def cards(page, group):
    return page.get_by_role("group", name=group, exact=True).locator("[data-card]")


@pytest.mark.twice
@pytest.mark.parametrize(
    ("who", "width", "scheme"),
    [("root", 375, "dark"), ("manager", 1280, "light"), ("auditor", 375, "light")],
)
def test_each_kind_of_staff_goes_from_the_first_page_to_a_case(signed_in, who, width, scheme):
    looks = {"viewport": {"width": width, "height": 700}, "color_scheme": scheme}
    with signed_in.context.browser.new_context(base_url=signed_in.server.url, **looks) as context:
        page = sign_in(context, who)
        eventually(lambda: page.reload() and page.get_by_text("1 alive").count() == 3)
        expect(page.get_by_role("link", name="Webhooks switched off")).to_have_count(
            int(who == "root")
        )
        expect(page.locator(".chart .bar")).to_have_count(90)
        assert fits(page)

        page.get_by_role("link", name="Open reports").click()
        expect(page.locator("#result_list")).to_contain_text("W" * 64)
        assert fits(page, ".results")
        page.get_by_role("link", name="W" * 64).click()
        expect(page.get_by_role("region", name="Reports of them")).to_contain_text("Open")
        expect(page.get_by_role("button", name="Suspend")).to_have_count(int(who != "auditor"))
        assert fits(page)

        page.goto("/admin/")
        page.get_by_role("link", name="Fair play flags").last.click()
        page.locator("#result_list .field-who a").first.click()
        expect(page.get_by_role("region", name="Rating").locator("polyline")).to_have_count(1)
        page.goto(f"{CLUBS}?q=thursday")
        open_first(page)
        expect(page.get_by_role("region", name="Tournaments")).to_contain_text("Midweek Duplicate")
        assert fits(page)


def test_a_game_is_audited_by_itself_soon_after_it_ends(page, signed_in):
    player = signed_in.server.nobody.guest("Passer-by")
    game = player.solo()
    player.post(f"{game}/leave")

    page.goto(f"{GAMES}?state=audited&q={game[-36:]}")

    eventually(lambda: page.reload() and page.locator("#result_list tbody tr").count() == 1)


def test_a_report_is_judged_beside_its_replay(page):
    page.set_viewport_size(PHONE)
    page.goto(f"{REPORTS}?reason=quitting")
    open_first(page)
    expect(page.locator("#replay .felt")).to_be_visible()

    page.get_by_label("Seat to review").select_option("north")
    page.get_by_role("button", name="Review").click()
    page.get_by_role("link", name="Bid 13").click(timeout=3 * PATIENCE)
    expect(page.get_by_role("status")).to_contain_text("bid 13")
    page.get_by_label("View as").select_option("north")
    expect(cards(page, "North").first).to_be_in_viewport(ratio=1)
    page.get_by_label("View as").select_option("west")
    page.get_by_role("button", name="Next hand").click()
    expect(page).to_have_url(re.compile(r"/report/.*version=\d+&seat=west"))
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_role("heading", name="Dismiss", level=1)).to_be_visible()
    page.get_by_role("button", name="Dismiss").click()

    expect(page.locator(".field-outcome")).to_contain_text("Dismissed")


def test_a_complaint_is_settled_by_timeline_audit_and_record(page):
    open_section(page, "Games")
    page.get_by_role("textbox", name="Search").fill("idris yuki")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("#result_list tbody tr")).to_have_count(1)
    open_first(page)

    page.locator("summary", has_text="2 timeouts").click()
    expect(page.get_by_text("Yuki (North) is marked away")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download record").click()
    last_hash = json.loads(download.value.path().read_bytes())["events"][-1]["hash"]
    page.get_by_role("button", name="Audit").click()

    expect(page.locator("#verdicts")).to_contain_text("Passed")
    expect(page.locator("#verdicts")).to_contain_text(last_hash)


def test_the_replay_steps_from_the_keyboard_and_each_position_has_a_link(page):
    page.goto(f"{GAMES}?variant=deuces")
    page.get_by_role("link", name="Replay").click()
    caption = page.get_by_role("status")
    for seat in ("South", "West", "North", "East"):
        expect(cards(page, seat)).to_have_count(13)

    page.keyboard.press("PageDown")
    expect(caption).to_contain_text("Hand 2, bidding")
    page.keyboard.press("Shift+ArrowRight")
    expect(cards(page, "Trick")).to_have_count(4)
    page.keyboard.press("ArrowRight")
    expect(caption).to_contain_text("Hand 2, trick 2")
    page.get_by_role("button", name="Next move").click()
    expect(cards(page, "Trick")).to_have_count(2)

    told = caption.text_content()
    link = page.get_by_role("link", name="Link to this position").get_attribute("href")
    assert link == page.url
    assert re.search(r"\?version=\d+$", link)
    page.goto("/admin/")
    page.goto(link)
    expect(caption).to_have_text(told)


def test_a_live_table_shows_no_hand_until_it_is_ended(page):
    page.goto(f"{GAMES}?status__exact=active")
    open_first(page)
    page.locator("#timeline details[open] .move").last.click()
    expect(page.get_by_role("status")).to_contain_text("Hand 2")
    for seat in ("South", "West", "North", "East"):
        expect(page.get_by_role("group", name=seat, exact=True)).to_be_visible()
        expect(cards(page, seat)).to_have_count(0)

    page.go_back()
    page.get_by_role("button", name="End the game").click()
    expect(page.get_by_text("This cannot be undone")).to_be_visible()
    page.get_by_role("button", name="End the game").click()
    expect(page.locator(".outcome")).to_contain_text("Ended by staff")
    page.get_by_role("link", name="Replay", exact=True).click()
    expect(cards(page, "West")).to_have_count(13)


def test_a_club_is_tended(page):
    open_section(page, "Clubs")
    open_first(page)
    members = page.locator("#memberships-group")
    members.get_by_role("row", name="Marguerite").get_by_role("combobox").select_option("member")
    page.get_by_role("button", name="Save and continue").click()
    expect(page.locator(".errorlist")).to_contain_text("last owner")
    role = members.get_by_role("row", name="Marguerite").get_by_role("combobox")
    expect(role).to_have_value("member")
    role.select_option("owner")

    page.locator("#bans-group").get_by_role("row", name="Rex").get_by_role("checkbox").check()
    page.locator(".field-newcomer .select2-selection").click()
    page.get_by_role("searchbox").fill("rex")
    page.get_by_role("option", name="Rex").click()
    page.get_by_role("button", name="Save and continue").click()

    expect(members.get_by_role("link", name="Rex")).to_be_visible()
    expect(page.locator("#bans-group")).to_have_count(0)


def pick(page, name):
    page.locator(".field-owner .select2-selection, .confirm .select2-selection").click()
    page.get_by_role("searchbox").fill(name)
    page.get_by_role("option", name=name).click()


def fits(page, selector="html"):
    return page.locator(selector).evaluate("box => box.scrollWidth <= box.clientWidth")


def test_a_bots_seat_is_viewed_on_a_phone_with_its_look_as_a_step(page):
    page.set_viewport_size(PHONE)
    page.goto(f"{GAMES}?variant=deuces")
    page.get_by_role("link", name="Replay").click()
    expect(cards(page, "East")).to_have_count(13)
    expect(page.get_by_role("button", name="Next move")).to_be_in_viewport(ratio=1)

    page.get_by_label("View as").select_option("west")
    expect(page.locator(".replay [data-card]")).to_have_count(0)
    page.goto(page.url.replace("replay/", "change/"))
    page.locator("summary", has_text="Hand 1").first.click()
    page.get_by_role("link", name="West looks").first.click()

    expect(page.get_by_role("status")).to_contain_text("West bot looked at their cards.")
    expect(cards(page, "West")).to_have_count(13)
    expect(page.locator(".replay [data-card]")).to_have_count(13)
    page.get_by_role("button", name="Previous move").click()
    expect(cards(page, "West")).to_have_count(0)
    assert "seat=west" in page.url
    assert fits(page)


def test_a_failed_audit_leads_to_the_replay_and_back(page):
    page.goto(f"{GAMES}?variant=jokers")
    expect(page.locator(".breadcrumbs")).to_have_text("Home \u203a Games")
    page.locator("#action-toggle").check()
    page.locator("select[name=action]").select_option("audit")
    page.get_by_role("button", name="Go").click()
    page.get_by_role("link", name="See it in the replay").click()
    expect(page.get_by_role("status")).to_contain_text("while away")

    page.go_back()

    expect(page.locator("#verdicts")).to_contain_text("Hand 1, bidding: The entry for a bid")


def test_a_club_is_founded_once_emptied_and_reopened(page):
    page.goto(f"{CLUBS}add/")
    page.get_by_label("Name").fill("Café Müller")
    pick(page, "Yuki")
    held = []
    page.route("**/add/", lambda route: held.append(route))
    # Two clicks far enough apart for the browser to send both, while the first is unanswered.
    page.locator("[name=_continue]").evaluate(
        "save => { save.click(); setTimeout(() => save.click(), 100); }"
    )
    page.wait_for_timeout(500)
    [only] = held
    only.continue_()

    page.get_by_role("row", name="Yuki").locator("[name$=remove]").check()
    page.get_by_role("button", name="Save and continue").click()
    page.get_by_label("Yes, archive the club").check()
    page.get_by_role("button", name="Save and continue").click()
    expect(page.get_by_role("heading", name="Café Müller archived")).to_be_visible()
    page.get_by_role("link", name="Reopen").click()
    pick(page, "Idris")
    page.get_by_role("button", name="Reopen").click()
    page.get_by_role("link", name="History").click()
    expect(page.locator("#change-history")).to_contain_text("Reopened for Idris")

    open_section(page, "Staff actions")
    expect(page.get_by_role("row", name="Founded for Yuki")).to_have_count(1)


def test_a_player_gets_a_long_name_and_a_group_loses_a_permission(page):
    page.goto(f"{PLAYERS}?q=marguerite")
    open_first(page)
    page.get_by_label("Display name").fill("Marguerite" + "W" * 54)
    page.get_by_role("button", name="Save and continue").click()
    expect(page.locator(".messagelist")).to_contain_text("changed successfully")
    open_section(page, "Games")
    assert fits(page, ".results")

    page.goto(f"{GROUPS}?q=managers")
    open_first(page)
    page.locator("#id_permissions_to").select_option(label="Erase players | Can delete player")
    page.get_by_role("button", name="Remove selected").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#result_list")).to_contain_text("Found clubs")
    expect(page.locator("#result_list")).not_to_contain_text("Erase players")
