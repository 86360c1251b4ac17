"""What the operator's backend does, as its players meet it in the browser."""

import pytest
from playwright.sync_api import expect

from tests.support.operator import arrange, key_of, suspend, user
from tests.support.server import Server


@pytest.fixture(scope="module")
def operator(server):
    return key_of(server)


def test_a_player_is_called_to_their_table_and_presses_ready(operator, visit):
    ann = user(operator, "Ann", metadata={"avatar": "👩🏽‍🚀"})
    ben = user(operator, "Ben", metadata={"avatar": "<b>🦊🦊</b>"})
    tab = visit(ann, "/rules")
    game = arrange(operator, ann, ben, ready_seconds=600)

    expect(tab.group("Your table is ready")).to_contain_text("It is called off unless")
    tab.open(game)

    expect(tab.group("South")).to_contain_text("Not ready yet")
    expect(tab.group("North")).to_contain_text("North bot✓ Ready")
    expect(tab.page.locator(".avatar")).to_have_text(["👩🏽‍🚀"])
    for absent in ("Start", "Sit here", "Invite"):
        expect(tab.button(absent)).to_have_count(0)
    tab.button("Ready").click()
    expect(tab.group("South")).to_contain_text("✓ Ready")
    expect(tab.button("Ready")).to_have_count(0)

    ben.post(f"{game}/ready")
    expect(tab.group("South").locator(".name")).to_have_text("👩🏽‍🚀Ann")
    operator.post(f"/service{game}/end", reason="A test")
    operator.post(f"/service{game}/void", reason="A test")
    expect(tab.open("/history").main).to_contain_text("Void")


def test_a_suspended_guest_keeps_their_token_and_can_export(operator, visit, ada):
    tab = visit(ada, ada.solo())
    expect(tab.scores).to_be_visible()

    suspend(operator, ada, reason="Threw a game")

    expect(tab.main).to_contain_text("It lasts until staff lift it.")
    with tab.page.expect_download() as download:
        tab.button("Download my data").click()
    assert "Threw a game" in download.value.path().read_text()
    operator.delete(f"/service/players/{ada.id}/suspension")
    tab.button("Check again").click()
    expect(tab.main).to_contain_text("The game was abandoned")


def test_with_no_way_in_a_player_comes_by_the_operators_link(visit, tmp_path):
    with Server(tmp_path, SPADES_SIGN_IN="none") as server:
        operator = key_of(server)
        ann, ben = user(operator, "Ann"), user(operator, "Ben")
        game = arrange(operator, ann, ready_seconds=600)
        tab = visit(on=server)

        tab.button("Play solo").click()
        expect(tab.main).to_contain_text("sign in through an app")
        expect(tab.page.locator("form")).to_have_count(0)

        tab.open(f"/enter?token={ann.token}&game={game[-36:]}")
        expect(tab.button("Ready")).to_be_visible()
        assert ann.token not in tab.page.url
        tab.open(f"/enter?token={ben.token}")
        expect(tab.dialog).to_contain_text("as Ben in place of Ann")
        tab.button("Cancel").click()
        expect(tab.page.locator("#account")).to_have_text("Ann")
        tab.page.close()
