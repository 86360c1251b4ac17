"""Claiming and conceding at the table."""

from playwright.sync_api import expect

from tests.browser.deals import ALL_SPADES, MIXED, on_lead


def test_the_claim_shows_only_when_it_is_certain_and_scores_the_hand(visit, ada):
    tab = visit(ada, on_lead(ada, MIXED, 2))
    expect(tab.playable.first).to_be_visible()
    expect(tab.button("Claim the rest")).to_be_hidden()

    game = on_lead(ada, ALL_SPADES, 13)
    tab.open(game).button("Claim the rest").click()

    expect(tab.notice).to_have_text("You claimed the last 13 tricks.")
    assert ada.get(game)["scoresheet"][0]["tricks_won"]["south"] == 13


def test_a_partner_sees_the_offer_and_agrees(visit, ada, bo):
    game = ada.duo(ada.found_club(bo), bo, turn_seconds=600)
    one, other = visit(ada, game), visit(bo, game)

    one.button("Concede").click()
    expect(one.dialog).to_contain_text("If Bo does too")
    one.button("Concede the game").click()
    expect(other.advice).to_contain_text("Ada offers to concede.")
    other.button("Concede").click()
    other.button("Concede the game").click()

    expect(one.page.get_by_role("heading", name="East and West win")).to_be_visible()
    assert ada.get(game)["end_reason"] == "conceded"
