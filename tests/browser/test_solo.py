import re

import pytest
from playwright.sync_api import expect

from games.engine.rules import Rules
from tests.browser.deals import dealt
from tests.browser.tab import advance, cards_of, events_of, from_the_expert, mid_trick, to_play
from tests.support.play import eventually, is_over, my_turn

# Notes each finished trick that is drawn, and the side of the table that it leaves for.
WATCH_TRICKS = """
window.tricks = {};
new MutationObserver(() => {
  const trick = document.querySelector(".trick.swept");
  const cards = [...(trick?.querySelectorAll("[data-card]") ?? [])].map((c) => c.dataset.card);
  if (trick) tricks[cards.sort().join(" ")] = trick.dataset.taker;
}).observe(document, { subtree: true, attributes: true });
"""
PLACES = {"south": "bottom", "west": "left", "north": "top", "east": "right"}


@pytest.mark.smoke
def test_a_newcomer_plays_a_hand(visit):
    tab = visit(script=WATCH_TRICKS)
    tab.page.get_by_label("Bot level").select_option("casual")
    tab.button("Play solo").click()
    game, guest = tab.game(), tab.player()
    guest.patch(game, pace="instant")

    expect(tab.button("Blind Nil")).to_be_enabled()
    expect(tab.cards).to_have_count(0)
    tab.button("Look at cards").click()
    expect(tab.cards).to_have_count(13)
    sure = guest.get(game)["you"]["sure_tricks"]
    expect(tab.main).to_contain_text(f"Sure tricks: {sure} (an estimate)")
    bids = tab.group("Your bid").get_by_role("button")
    expect(bids).to_have_text(["Nil", *map(str, range(1, 14))])
    expect(tab.group(guest.get(game)["dealer"].title())).to_contain_text("Dealer")
    tab.button("3").click()
    expect(tab.group("South")).to_contain_text("Bid 3 Tricks 0 Cards 13")

    for _ in range(13):
        expect(tab.playable.first).to_be_visible()
        tab.expect_to_show(guest.get(game))
        expect(tab.group("South")).to_contain_text("To move")
        tab.play_a_card()

    expect(tab.button("Look at cards")).to_be_visible()
    teams = guest.get(game)["scoresheet"][0]["teams"]
    cells = tab.scores.get_by_role("row").nth(1).get_by_role("cell")
    points = [re.compile(rf"^\+?{teams[team]['points']} ") for team in ("north_south", "east_west")]
    expect(cells).to_have_text(points)
    bags = tab.scores.get_by_role("row").last.get_by_role("cell")
    expect(bags).to_have_text([str(teams[team]["bags"]) for team in ("north_south", "east_west")])

    played = [event["data"]["card"] for event in events_of(guest, game, "card_played")]
    winners = [event["data"]["seat"] for event in events_of(guest, game, "trick_won")]
    assert tab.page.evaluate("tricks") == {
        " ".join(sorted(played[4 * n : 4 * n + 4])): PLACES[seat] for n, seat in enumerate(winners)
    }


def test_a_finished_trick_stays_until_its_time_is_up(visit, ada):
    game = ada.solo()
    advance(game, [ada], lambda view: to_play(view) and len(view["you"]["cards"]) == 1)
    tab = visit(ada, "/rules", hurried=False)
    tab.page.clock.install(time=0)
    tab.page.clock.pause_at(3600)
    tab.open(game)
    expect(tab.playable).to_have_count(1)
    tab.playable.press("Enter")
    last = eventually(lambda: (view := ada.get(game))["scoresheet"] and view["last_trick"])

    eventually(lambda: tab.page.clock.run_for(50) or tab.trick.count() == 4)
    tab.page.clock.run_for(700)
    assert set(cards_of(tab.trick)) == {play["card"] for play in last["cards"]}
    expect(tab.main).to_contain_text(re.compile("takes? the trick"))
    tab.page.clock.resume()
    expect(tab.trick).to_have_count(0)


@pytest.mark.smoke
def test_the_options_reach_the_table_and_blind_nil_is_bid_unseen(visit):
    tab = visit()
    tab.page.get_by_text("House rules").click()
    tab.page.get_by_role("checkbox", name="Deuces").check()
    tab.page.get_by_role("checkbox", name="Jokers").check()
    tab.page.get_by_label("Bot level").select_option("casual")
    tab.button("Play solo").click()
    game, guest = tab.game(), tab.player()
    view = guest.patch(game, pace="instant")
    assert view["rules"] == vars(Rules(deuces=True, jokers=True))
    assert view["bot_level"] == "casual"

    tab.button("Blind Nil").click()
    expect(tab.cards).to_have_count(13)
    assert guest.get(game)["seats"]["south"]["bid"] == {"tricks": 0, "blind": True}
    expect(tab.group("South")).to_contain_text("Blind Nil")
    trumps = "Big joker, Little joker, 2 of spades, 2 of hearts, Ace of spades"
    expect(tab.page.get_by_role("img", name=f"Trumps, highest first: {trumps}")).to_be_visible()


def test_promoted_cards_sit_with_the_trumps_and_say_so(visit, ada):
    game = dealt(ada, {"south": "LJ 2H 2S AS"}, rules={"deuces": True, "jokers": True})
    cards = ada.get(game)["you"]["cards"]
    tab = visit(ada, game)
    expect(tab.button("2 of hearts, trump")).to_be_visible()
    promoted = [card for card in cards if card in ("BJ", "LJ", "2S", "2H")]
    assert cards_of(tab.cards.filter(has=tab.page.locator(".promoted"))) == promoted
    assert cards_of(tab.cards)[: len(promoted)] == promoted


def test_sort_fast_and_hint(visit, ada):
    game = ada.solo()
    view = advance(game, [ada], to_play)
    ada.patch(game, pace="normal")
    tab = visit(ada, game)
    tab.expect_to_show(view)

    tab.button("Sort by suit").click()
    expect(tab.sort).to_contain_text("by rank")
    by_rank = ada.get(game, sort="rank")["you"]["cards"]
    eventually(lambda: cards_of(tab.cards) == by_rank)
    tab.button("Fast").click()
    expect(tab.button("Fast")).to_have_attribute("aria-pressed", "true")
    assert ada.get(game)["pace"] == "fast"
    tab.page.keyboard.press("ArrowLeft")
    expect(tab.playable.last).to_be_focused()
    assert cards_of(tab.cards) == by_rank

    hint = from_the_expert(ada, f"{game}/hint")
    tab.button("Hint").click()
    hinted = tab.hand.locator(".hinted")
    expect(hinted).to_have_count(1)
    assert cards_of(hinted) == [hint["card"]]
    why = hint["reason"][-20:]
    expect(tab.advice).to_contain_text(why)
    tab.page.keyboard.press("ArrowRight")
    expect(hinted).to_be_focused()
    tab.play_a_card()
    expect(tab.advice).to_be_empty()


def test_the_keyboard_alone_plays_and_keeps_its_place(visit, ada):
    game = ada.solo()
    eventually(lambda: my_turn(ada.get(game)))
    tab = visit(ada, game)
    press = tab.page.keyboard.press
    expect(tab.button("Look at cards")).to_be_focused()
    press("Enter")
    expect(tab.group("Your bid")).to_be_focused()
    for key in ("Tab", "ArrowRight", "ArrowRight", "Enter"):
        press(key)
    expect(tab.spoken).to_contain_text("You bid 2.")

    for held in (13, 12, 11):
        expect(tab.cards).to_have_count(held)
        expect(tab.playable.first).to_be_focused()
        press("ArrowLeft")
        expect(tab.playable.last).to_be_focused()
        ada.patch(game, pace="normal")  # news that redraws the table
        expect(tab.button("Fast")).to_have_attribute("aria-pressed", "false")
        ada.patch(game, pace="instant")
        name = tab.playable.last.get_by_role("img").get_attribute("aria-label")
        expect(tab.playable.last).to_be_focused()
        press("Enter")
        expect(tab.spoken).to_contain_text(f"You played the {name}.")
    expect(tab.spoken).to_contain_text("took the trick.")
    expect(tab.spoken).to_contain_text("Your turn to")


def test_cards_move_unless_motion_is_reduced(visit, ada):
    game = ada.solo()
    advance(game, [ada], mid_trick)
    tab = visit(ada, game)
    expect(tab.trick.first).to_have_css("animation-name", "none")
    tab.page.emulate_media(reduced_motion="no-preference")
    expect(tab.trick.first).to_have_css("animation-name", "spades-arrive")


def test_the_end_names_the_winner_and_offers_a_rematch(visit, ada):
    game = ada.solo(rules={"target_score": 100, "jokers": True})
    view = advance(game, [ada], is_over)
    tab = visit(ada, game)
    winner = "Your team wins" if view["winner"] == "north_south" else "East and West win"
    expect(tab.page.get_by_role("heading", name=winner)).to_be_visible()
    expect(tab.main).to_contain_text("The winners reached the target score.")
    expect(tab.link("New game")).to_have_attribute("href", "#/")
    tab.button("Rematch").click()
    expect(tab.button("Look at cards")).to_be_visible()
    assert tab.game() != game
    assert ada.get(tab.game())["rules"] == view["rules"]
