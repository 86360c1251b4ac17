"""Blocking and reporting a player."""

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_player_is_reported_and_blocked_at_the_table_and_unblocked_later(visit, server, ada):
    pest = server.nobody.guest(MARKUP)
    game, code = ada.table(turn_seconds=600)
    pest.post(f"/tables/{code}/join", seat="west")
    tab = visit(ada, game)
    planted = tab.page.locator("img[src=x]")
    expect(tab.group("West")).to_contain_text(MARKUP)
    expect(planted).to_have_count(0)
    tab.button("Start").click()
    tab.region("People").get_by_role("button", name=MARKUP).click()
    expect(tab.dialog).to_contain_text(f"{MARKUP} #{pest.player['tag']}")

    tab.dialog.get_by_text("Report", exact=True).click()
    tab.page.get_by_label("Reason").select_option("abuse")
    with tab.page.expect_response("**/reports") as sent:
        tab.submit("Send report", Note_for_staff="Would not stop")
    assert sent.value.status == 201
    assert sent.value.request.post_data_json == {
        "player": pest.id,
        "reason": "abuse",
        "note": "Would not stop",
        "game": game.rsplit("/", 1)[1],
    }
    expect(tab.dialog).to_contain_text("Staff will look at your report.")
    tab.button("Block").click()
    expect(tab.button("Unblock")).to_be_visible()
    expect(planted).to_have_count(0)
    tab.button("Close").click()

    pest.post(f"{game}/say", phrase="oops")
    ada.post(f"{game}/say", phrase="hello")
    expect(tab.spoken).to_contain_text("You: Hello!")
    assert "Oops" not in tab.spoken.text_content()
    _, theirs = pest.table()
    expect(tab.open(f"/table/{theirs}").main).to_contain_text("A block of yours")

    expect(tab.open("/account").region("Blocked players")).to_contain_text(MARKUP)
    expect(planted).to_have_count(0)
    tab.page.get_by_role("button", name="Unblock").click()
    expect(tab.region("Blocked players")).to_contain_text("You block nobody.")
    assert ada.all_of("/me/blocks") == []
