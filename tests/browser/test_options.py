"""The bars of the moves that the expert weighed."""

import pytest
from playwright.sync_api import expect

from tests.browser.advice import LONG_HINT
from tests.browser.tab import advance, to_play

FILLED = "(bar) => parseFloat(getComputedStyle(bar, '::before').width) / bar.offsetWidth"


def test_a_hint_draws_its_options_and_a_phone_has_a_way_to_them(visit, ada):
    game = ada.solo(bot_level="casual")
    hint = LONG_HINT | {"turn": advance(game, [ada], to_play)["turn"]["number"]}
    tab = visit(ada, game, viewport={"width": 1366, "height": 625})
    tab.page.route("**/hint", lambda route: route.fulfill(json=hint))
    expect(tab.scores).to_be_visible()
    # As late in a game: a sidebar that is longer than the window, scrolled past the navigation.
    tab.page.locator("aside").evaluate("(it) => { it.style.paddingBottom = '600px' }")
    tab.page.evaluate("scrollTo(0, 55)")
    tab.button("Hint").dispatch_event("click")

    table = tab.page.get_by_role("table", name="Moves weighed")
    expect(table).to_be_in_viewport(ratio=0.95)
    titles = ["Move", "Points", "Make bid", "West nil", "North nil", "Win game"]
    expect(table.get_by_role("columnheader")).to_have_text(titles)
    expect(table.locator("th.decides")).to_have_text("Make bid")
    best, *_, compared = rows = table.locator("tbody tr").all()
    assert len(rows) == 6
    expect(best.get_by_role("rowheader")).to_have_accessible_name(
        "Queen of diamonds, the expert's choice"
    )
    expect(best.get_by_role("cell")).to_have_text(["+41", "90%", "50%", "75%", "55%"])
    expect(compared.get_by_role("cell")).to_have_text(["-8", "60%", "50%", "80%", "55%"])
    filled = [bar.evaluate(FILLED) for bar in compared.locator(".meter").all()]
    assert filled == pytest.approx([0, 0.6, 0.5, 0.8, 0.545], abs=0.04)

    tab.page.set_viewport_size({"width": 360, "height": 640})
    tab.button("Show the moves weighed").click()
    expect(table).to_be_in_viewport(ratio=0.95)
    expect(tab.region("What the expert weighed")).to_be_focused()
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 360
    tab.play_a_card()
    expect(table).to_have_count(0)
