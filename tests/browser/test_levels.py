"""Choosing the bots, and being offered stronger ones."""

import re

from playwright.sync_api import expect

from tests.browser.tab import advance
from tests.support.play import is_over


def test_the_partner_can_be_stronger_than_the_opponents(visit, ada):
    tab = visit(ada)
    tab.page.get_by_label("Bot level").select_option("beginner")
    tab.page.get_by_label("Bot partner").select_option("casual")
    tab.button("Play solo").click()

    view = ada.get(tab.game())
    assert (view["bot_level"], view["partner_level"]) == ("beginner", "casual")
    expect(tab.page.get_by_text("Beginner bots · Casual partner")).to_be_attached()


def test_a_new_visitors_first_game_is_gentle_and_so_is_the_next(visit):
    tab = visit()
    tab.button("Play solo").click()

    expect(tab.page.get_by_text("Beginner bots · Expert partner")).to_be_attached()
    expect(tab.open("/").page.get_by_label("Bot level")).to_have_value("beginner")


def a_win(player):
    while True:
        game = player.solo(bot_level="beginner", partner_level="casual", rules={"max_hands": 1})
        if advance(game, [player], is_over)["winner"] == "north_south":
            return game


def test_the_next_level_is_offered_after_three_wins(visit, ada):
    tab = visit(ada)
    for wins in (1, 2, 3):
        game = a_win(ada)
        with tab.page.expect_response(lambda answer: "/me/stats" in answer.url):
            tab.open(game)
        expect(tab.button("Try casual bots")).to_have_count(wins // 3)
    tab.button("Try casual bots").click()

    expect(tab.page).not_to_have_url(re.compile(game[-36:]))
    assert ada.get(tab.game())["bot_level"] == "casual"
    expect(tab.open("/").page.get_by_label("Bot level")).to_have_value("casual")
