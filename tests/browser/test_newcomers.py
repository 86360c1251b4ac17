"""The page says why, in a player's words."""

from playwright.sync_api import expect

from tests.browser.advice import LONG_HINT
from tests.browser.deals import MIXED, dealt, on_lead
from tests.browser.tab import advance, to_play
from tests.support.play import eventually, my_turn

COUNT_TONES = """
window.tones = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (at) { tones += 1; start.call(this, at); };
"""


def test_a_dimmed_card_or_bid_says_why(visit, ada):
    game = on_lead(ada, MIXED, 2)
    tab = visit(ada, game)
    tab.card("7S").press("Enter")
    expect(tab.advice).to_contain_text("Spades cannot be led until one has been played")

    ada.post(f"{game}/plays", card="3C")
    view = advance(game, [ada], to_play)
    assert view["trick"][0]["card"] == "AD"
    tab.expect_to_show(view)
    tab.card("AH").press("Enter")
    expect(tab.advice).to_have_text("Diamonds were led, so play a diamond.")
    expect(tab.spoken).to_contain_text("Diamonds were led, so play a diamond.")

    tab.open(dealt(ada, MIXED, rules={"bidding": "whiz"})).button("5").press("Enter")
    expect(tab.advice).to_contain_text("You hold 3 spades, and in Whiz you bid just that many")


def test_the_rules_and_a_hint_explain_their_words(visit, ada):
    tab = visit(ada, "/rules")
    for words in ("One card from each player.", "Aces are high", "beats any card of another suit"):
        expect(tab.main).to_contain_text(words)

    game = on_lead(ada, MIXED, 2)
    hint = LONG_HINT | {"turn": ada.get(game)["turn"]["number"], "reason": "So duck this one."}
    tab.page.route("**/hint", lambda route: route.fulfill(json=hint))
    tab.open(game).button("Hint").click()
    tab.button("duck").click()
    expect(tab.notice).to_contain_text("Duck: To play a low card on purpose")


def test_a_choice_of_rules_sets_what_it_needs(visit, ada):
    tab = visit(ada)
    options = tab.group("Table options")
    expect(options.get_by_role("checkbox", name="Jokers")).to_be_visible()
    options.get_by_text("House rules").click()

    options.get_by_label("Bidding").select_option("suicide")

    expect(options).to_contain_text("Blind Nil is now off, to go with Suicide.")
    tab.button("Play solo").click()
    assert ada.get(tab.game())["rules"]["bidding"] == "suicide"
    expect(tab.open("/").region("Carry on playing")).to_be_in_viewport()


def test_a_sound_marks_the_turn_only_once_it_is_switched_on(visit, ada):
    tab = visit(ada, on_lead(ada, MIXED, 2), script=COUNT_TONES)
    tab.play_a_card()
    expect(tab.playable.first).to_be_visible()
    assert tab.page.evaluate("tones") == 0

    tab.page.get_by_role("switch", name="Sound on my turn").check()
    sample = tab.page.evaluate("tones")
    tab.play_a_card()

    eventually(lambda: tab.page.evaluate("tones") == 2 * sample > 0)


def test_many_windows_in_view_all_follow_the_game(visit, ada):
    game = on_lead(ada, MIXED, 2)
    tabs = [visit(ada, game)]
    tabs += [tabs[0].another_window(game) for _ in range(4)]
    for tab in tabs:
        expect(tab.cards).to_have_count(13)

    tabs[0].play_a_card()

    for tab in tabs:
        expect(tab.cards).to_have_count(12)


def test_a_pasted_link_seats_a_player_and_a_name_opens_a_profile(visit, ada, bo):
    game, code = ada.table(turn_seconds=600)
    tab = visit(bo)
    tab.submit("Join table", Table_code=f"https://spades.example/#/table/{code}/")
    expect(tab.group("South")).to_contain_text("Ada")
    ada.post(f"{game}/start")
    advance(game, [ada], lambda _: my_turn(bo.get(game)))

    tab.group("South").get_by_role("button", name="Ada").click()

    expect(tab.dialog.get_by_role("button", name="Block")).to_be_visible()


def test_an_owner_renames_a_club(visit, ada):
    tab = visit(ada, f"/club/{ada.found_club()['id']}")
    tab.button("Rename club").click()
    tab.submit("Save name", Club_name="Night owls")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Night owls")
