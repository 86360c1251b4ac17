import re
from hashlib import sha256

import pytest
from playwright.sync_api import expect

from tests.browser.tab import advance, cards_of, events_of, from_the_expert

# What a page lacks when it is served over plain HTTP from another machine.
INSECURE = "delete Crypto.prototype.subtle; delete Crypto.prototype.randomUUID;"
SEATS = ("south", "west", "north", "east")


@pytest.fixture(scope="module")
def past(server):
    """A player, and their game of two scored hands. The second was cut, and then they left."""
    player = server.nobody.guest("Ada")
    game = player.solo(rules={"jokers": True, "deuces": True, "target_score": 10_000})
    player.post(f"{game}/cut", text="c0ffee")
    advance(game, [player], lambda view: len(view["scoresheet"]) == 2)
    player.post(f"{game}/leave")
    return player, game


def every_move(tab):
    tab.page.get_by_text("All your moves").click()
    rows = tab.page.get_by_role("list", name="Your moves").get_by_role("listitem")
    expect(rows).to_have_count(14)
    return rows


def replay_of(game):
    return game.replace("games", "replay")


def test_a_past_game_is_stepped_through(visit, past):
    player, game = past
    plays = events_of(player, game, "card_played")
    tab = visit(player)
    tab.link("History").click()
    tab.page.get_by_role("link", name="Solo: Ada").click()
    caption = tab.group("Replay").get_by_role("status")
    expect(caption).to_contain_text("Hand 1 was dealt")
    dealt = player.get(f"{game}/replay", version=3)["hands"]
    for seat in SEATS:
        assert cards_of(tab.group(seat.title()).get_by_role("img")) == dealt[seat]

    tab.button("Next move").click()
    expect(caption).to_contain_text(" bid ")
    tab.button("Next trick").click()
    expect(caption).to_contain_text("took the trick")
    assert set(cards_of(tab.trick)) == {play["data"]["card"] for play in plays[:4]}

    tab.page.keyboard.press("PageDown")
    expect(caption).to_contain_text("Hand 2 was dealt")
    tab.page.keyboard.press("ArrowLeft")
    expect(caption).to_contain_text("Hand 1, trick 13")
    last_trick = {play["data"]["card"] for play in plays[48:52]}
    assert set(cards_of(tab.trick)) == last_trick

    expect(tab.page).to_have_url(re.compile(f"/{plays[51]['seq']}$"))
    tab.page.reload()
    expect(tab.trick).to_have_count(4)
    assert set(cards_of(tab.trick)) == last_trick
    tab.button("Next hand").press("End")
    expect(caption).to_contain_text("Everyone left the table.")


def test_a_review_lists_each_move_and_leads_to_it(visit, past):
    player, game = past
    tab = visit(player, replay_of(game))
    moves = from_the_expert(player, f"{game}/hands/1/review")["moves"]
    tab.button("Review my play").click()
    rows = every_move(tab)
    for row, move in zip(rows.all(), moves, strict=True):
        agreed = move["expert"] == {part: move[part] for part in ("bid", "card", "cards")}
        verdict = "Expert: " if move["points_lost"] >= 2 else "As good as the expert's"
        expect(row).to_contain_text("As the expert would" if agreed else verdict)
    worst = sorted((m for m in moves if m["points_lost"] >= 2), key=lambda m: -m["points_lost"])[:3]
    mattered = tab.page.get_by_role("list", name="Moves that mattered").get_by_role("listitem")
    for row, move in zip(mattered.all(), worst, strict=True):
        expect(row).to_contain_text(move["comparison"]["reason"])
        expect(row.get_by_role("group").get_by_role("img")).to_have_count(4 * bool(move["card"]))
    rows.nth(5).get_by_role("button").first.click()
    expect(tab.group("Trick").locator(f"[data-card='{moves[5]['card']}']")).to_be_visible()


def test_a_reviewed_move_opens_beside_its_comment_and_back_returns_to_the_review(visit, past):
    player, game = past
    moves = from_the_expert(player, f"{game}/hands/1/review")["moves"]
    tab = visit(player, game, viewport={"width": 1366, "height": 625})
    hand = tab.page.get_by_role("combobox", name="Hand")
    hand.select_option("1")
    tab.refuse_as_busy("**/review")
    tab.button("Review my play").click()
    expect(tab.region("Look back")).to_contain_text("The server is busy.")
    tab.page.unroute("**/review")
    every_move(tab).nth(5).get_by_role("button").first.click()

    def expect_beside(move):
        comment = tab.region("Review")
        expect(comment).to_contain_text((move["comparison"] or move)["reason"])
        expect(comment).to_be_in_viewport(ratio=0.95)
        card = tab.group("Trick").locator(f"[data-card='{move['card']}']")
        expect(card).to_be_in_viewport(ratio=0.95)

    expect_beside(moves[5])
    tab.page.set_viewport_size({"width": 844, "height": 340})
    tab.refuse_as_busy("**/replay?*")
    tab.button("Your next move").click()
    expect(tab.connection).to_have_text("The server is busy. Trying again…")
    tab.page.unroute("**/replay?*")
    tab.group("Replay").evaluate("(replay) => replay.scrollIntoView()")
    expect_beside(moves[6])
    tab.page.set_viewport_size({"width": 375, "height": 553})
    expect(tab.page).to_have_url(re.compile(f"/{moves[6]['seq']}/review$"))
    tab.page.reload()
    expect_beside(moves[6])
    reason = tab.region("Review").get_by_text((moves[6]["comparison"] or moves[6])["reason"])
    reason.evaluate("(note) => note.append(' And so on.'.repeat(30))")
    tab.group("Replay").evaluate("(replay) => replay.scrollIntoView()")
    expect_beside(moves[6])

    tab.page.go_back()
    expect(tab.button("Rematch")).to_be_visible()
    every_move(tab)
    expect(hand).to_have_value("1")


@pytest.mark.parametrize("script", ["", INSECURE], ids=["secure", "plain-http"])
def test_honest_deals_check_out(visit, past, script):
    player, game = past
    tab = visit(player, replay_of(game), script=script)
    for hand, scored in enumerate(events_of(player, game, "hand_scored"), start=1):
        tab.page.get_by_role("combobox", name="Hand").select_option(str(hand))
        tab.button("Check this deal").click()
        expect(tab.main).to_contain_text(f"Hand {hand} is verified")
        expect(tab.main).to_contain_text(scored["data"]["seed"])
    expect(tab.main).to_contain_text("c0ffee")


def test_a_cut_made_at_the_table_is_checked_there(visit, ada):
    game = ada.solo(rules={"target_score": 10_000})
    tab = visit(ada, game, script=INSECURE)
    tab.button("Cut the deck").click()
    expect(tab.button("Cut the deck")).to_be_disabled()
    tab.open("/rules")
    advance(game, [ada], lambda view: len(view["scoresheet"]) == 2)
    tab.open(game).button("Check this deal").click()
    expect(tab.main).to_contain_text("Hand 2 is verified")
    expect(tab.main).to_contain_text("The players' cut was used.")


def test_each_kind_of_crooked_deal_is_caught(visit, past):
    player, game = past
    tab = visit(player, replay_of(game))
    tab.page.get_by_role("combobox", name="Hand").select_option("2")
    forgeries = [
        ("hand_dealt", 0, {"next_commitment": "0" * 64}, "not the one that the server committed"),
        ("deck_cut", 0, {"text": "bad"}, "not the players'"),
        ("card_played", 60, {"card": "2C"}, "fall differently"),
    ]
    for kind, index, change, complaint in forgeries:
        events = player.all_of(f"{game}/events")
        [event for event in events if event["type"] == kind][index]["data"].update(change)
        page = {"results": events, "next": None}
        tab.page.route("**/events*", lambda route, _, page=page: route.fulfill(json=page), times=1)
        tab.button("Check this deal").click()
        expect(tab.page.locator(".checks .fails")).to_have_text([re.compile(complaint)])
        expect(tab.main).to_contain_text("Hand 2 does not check out.")


def test_the_fallback_hash_is_sha256_at_every_padding_boundary(visit):
    texts = ["♠" + "x" * length for length in range(200)] + [""]
    hash_all = """async (texts) => {
        const { sha256 } = await import("/static/table/history/sha256.js");
        return [typeof crypto.subtle, await Promise.all(texts.map(sha256))];
    }"""
    expected = [sha256(text.encode()).hexdigest() for text in texts]
    assert visit(script=INSECURE).page.evaluate(hash_all, texts) == ["undefined", expected]
