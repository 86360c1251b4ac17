"""Choosing house rules, and playing by them."""

import json
import re
from itertools import combinations

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from games.engine.presets import choose_rules
from tests.browser.deals import dealt
from tests.browser.tab import advance, cards_of, events_of
from tests.browser.test_layout import OVERFLOWING, SIZES, boxes, overlap
from tests.support.play import my_turn

SUICIDE = (
    "Suicide to 500, where one partner must bid Nil and the other at least 4, Nil is worth 100, "
    "a Nil swaps 2 cards with their partner, 10 bags cost 100, a score of -200 loses and the game "
    "ends after 1 hand."
)


def to_pass(view):
    return view["you"]["pass_count"] > 0


def passing_back(player, **rules):
    """A game in which the partner's Nil has passed the player four cards, and its view."""
    weak = {"north": "3S 3H 4H 5H 6H 3C 4C 5C 6C 3D 4D 5D 6D"}
    game = dealt(player, weak, dealer="south", rules={"bidding": "suicide", "nil_pass": 4, **rules})
    advance(game, [player], my_turn)
    player.post(f"{game}/bids", tricks=4)
    return game, advance(game, [player], to_pass)


@pytest.mark.slow
def test_a_newcomer_finishes_suicide_with_passing_and_its_record_verifies(visit, tmp_path, capsys):
    tab = visit(has_touch=True, viewport={"width": 375, "height": 553})
    page = tab.page
    page.get_by_role("combobox", name="Game").select_option(label="Suicide")
    page.get_by_label("Bot level").select_option("casual")
    page.get_by_text("House rules").tap()
    page.get_by_label("Cards passed after Nil").fill("2")
    page.get_by_label("Most hands").fill("1")
    expect(tab.group("Table options")).to_contain_text(SUICIDE)
    tab.button("Play solo").tap()
    game, guest = tab.game(), tab.player()
    view = guest.patch(game, pace="instant")
    assert view["rules"] == vars(choose_rules({"nil_pass": 2, "max_hands": 1}, "suicide"))
    expect(tab.region("This table")).to_contain_text(SUICIDE)

    while view["status"] == "active":  # a tie deals another hand
        legal = advance(game, [guest], my_turn)["you"]["legal_bids"]
        bids = tab.group("Your bid").get_by_role("button", disabled=False)
        expect(bids).to_have_text([str(tricks or "Nil") for tricks in legal])
        bids.first.tap()

        expect(tab.button("Pass")).to_be_disabled()
        passed = cards_of(tab.cards)[:2]
        for place in (0, 2, 1):
            tab.cards.nth(place).tap()
        expect(tab.main).to_contain_text("3 of 2 chosen")
        expect(tab.button("Pass")).to_be_disabled()
        tab.cards.nth(2).tap()
        tab.button("Pass").tap()
        expect(tab.button("Pass")).to_have_count(0)
        expect(tab.advice).to_contain_text("Your partner passed you the ")
        passes = {e["data"]["seat"]: e for e in events_of(guest, game, "cards_passed")}
        assert passes["south"]["data"]["cards"] == passed

        for _ in range(12):
            tab.play_a_card()
        with page.expect_response("**/plays"):
            tab.playable.tap()
        view = advance(game, [guest], lambda view: view["phase"] != "playing")

    (ending,) = events_of(guest, game, "game_finished")
    why = {"max_hands": "The last hand was played.", "losing_score": "fell to the losing score."}
    expect(page.locator(".dock")).to_contain_text(why[ending["data"]["reason"]])
    record = tmp_path / "record.json"
    record.write_text(json.dumps(guest.get(f"{game}/record")))
    call_command("verify", record)
    assert capsys.readouterr().out.strip() == guest.get(game)["log_hash"]

    tab.button("Check this deal").tap()
    expect(tab.region("Look back")).to_contain_text("is verified")
    expect(tab.region("Look back")).to_contain_text("are checked as a pair")
    mine = {"seq": passes["south"]["seq"], "cards": ["AS", "KH"], "points_lost": 0, "reason": ""}
    review = {"moves": [mine | {"expert": {"cards": ["KH", "AS"]}}]}
    page.route("**/review", lambda route: route.fulfill(json=review))
    tab.button("Review my play").tap()
    page.get_by_text("All your moves").tap()
    tab.button("Pass the Ace of spades and the King of hearts").tap()
    expect(tab.region("Review")).to_contain_text("As the expert would")
    expect(page.locator(".caption")).to_contain_text("passing You passed the ")
    tab.open(f"{game.replace('games', 'replay')}/{passes['west']['seq']}")
    expect(page.locator(".caption")).to_contain_text("West bot passed cards to East bot.")


def test_seventeen_cards_fit_and_four_are_passed_back_by_keyboard(visit, ada):
    game, view = passing_back(ada, jjdd=True)
    passes = [event["data"] for event in events_of(ada, game, "cards_passed")]
    cards, given = view["you"]["cards"], passes[-1]["cards"]
    tab = visit(ada, game)
    hint = {"turn": view["turn"]["number"], "cards": cards[-4:], "reason": "They are low."}
    tab.page.route("**/hint", lambda route: route.fulfill(json=hint))
    expect(tab.playable).to_have_count(17)
    expect(tab.advice).to_contain_text("Your partner passed you the ")
    assert cards_of(tab.hand.locator(".received")) == given
    order = "Big joker, Little joker, 2 of diamonds, 2 of spades, Ace of spades"
    expect(tab.page.get_by_role("img", name=f"Trumps, highest first: {order}")).to_be_visible()

    plates = [f".{place} .plate" for place in ("left", "top", "right")]
    for size in SIZES:
        tab.page.set_viewport_size({"width": size[0], "height": size[1]})
        parts = boxes(tab, ".dock", ".hand .card", ".line", ".advice", ".tools *", *plates)
        for part, (left, top, right, bottom) in parts.items():
            assert 0 <= left < right <= size[0], (size, part)
            assert 0 <= top < bottom <= size[1], (size, part)
        assert [(a, b) for a, b in combinations(parts, 2) if overlap(parts[a], parts[b])] == []
        assert tab.page.evaluate(OVERFLOWING) == [], size

    before = boxes(tab, ".hand button", ".dock button")
    expect(tab.cards.first).to_be_focused()
    for key in ["Enter", "ArrowRight", "Space", "ArrowRight"] * 2:
        tab.page.keyboard.press(key)
    assert cards_of(tab.hand.get_by_role("button", pressed=True)) == cards[:4]
    assert boxes(tab, ".hand button", ".dock button") == before
    tab.button("Hint").dispatch_event("click")
    expect(tab.advice).to_contain_text("They are low.")
    assert cards_of(tab.hand.locator(".hinted")) == cards[-4:]
    tab.page.keyboard.press("Tab")
    tab.page.keyboard.press("Enter")
    expect(tab.cards).to_have_count(13)
    assert cards_of(tab.cards) == cards[4:]


@pytest.mark.slow
def test_a_refused_choice_is_said_beside_the_options_and_an_invite_says_its_rules(visit, ada, bo):
    # As the first release stored its options.
    stored = "if (location.host) localStorage['spades.options'] ??= '{\"target_score\": 300}';"
    host, friend = visit(ada, f"/club/{ada.found_club(bo)['id']}", script=stored), visit(bo)
    options = host.group("Table options")
    expect(options).to_contain_text("Spades to 300, where")
    options.get_by_role("combobox", name="Game").select_option(label="Whiz")
    options.get_by_text("House rules").click()
    options.get_by_label("Points for Nil").fill("")
    host.button("Invite Bo").click()
    needs = "“Points for Nil” needs a whole number from 10 to 500."
    expect(options.get_by_role("alert")).to_have_text(needs)
    expect(options.locator("[aria-invalid=true]")).to_have_count(1)
    options.get_by_label("Points for Nil").fill("50")
    must_trump = options.get_by_role("checkbox", name="Must trump")
    expect(must_trump).to_have_accessible_description(re.compile("must play a spade"))
    must_trump.check()
    host.button("Invite Bo").click()
    expect(friend.group("Invite from Ada")).to_contain_text(
        "Whiz to 500, where you must trump if you cannot follow suit, "
        "you bid the number of your spades or Nil, Nil is worth 50, "
    )
    expect(host.region("This table")).to_contain_text("you must trump if you cannot follow suit")
    friend.button("Decline").click()
    expect(host.notice).to_have_text("Bo declined your invite.")


def test_blind_nil_is_withdrawn_when_the_partner_leaves_the_minimum_to_you(visit, ada):
    game = ada.solo(rules={"min_contract": 7})
    view = advance(game, [ada], my_turn)
    open_to_it, closed = (view | {"you": view["you"] | {"can_bid_blind": b}} for b in (True, False))
    tab = visit(ada, "/rules")
    tab.stream_only(game, open_to_it, closed)
    expect(tab.open(game).button("Blind Nil")).to_be_disabled()
