"""Lessons, trying a move again, and sharing a deal."""

import pytest
from playwright.sync_api import expect

from tests.browser.deals import MIXED, dealt, on_lead
from tests.browser.tab import advance, cards_of, from_the_expert
from tests.support.play import eventually, is_over

#: For each move of a lesson: a wrong choice, some words of why it is wrong, and the right one.
LESSONS = {
    "Taking tricks": [
        ("9H", "Nothing in its suit beats an ace", "AH"),
        ("KD", "That is a diamond", "3C"),
        ("KD", "The ace beats your king", "2D"),
        ("9H", "Your team has this trick already", "4H"),
    ],
    "Trumps": [("AS", "so would any spade", "3S"), ("QD", "No card beats the highest", "AS")],
    "Bidding": [
        ("5", "Too many", "3"),
        ("3H", "That lets the king win", "AH"),
        ("8H", "may well hold the queen", "3D"),
    ],
    "Nil": [
        ("1", "This is a hand for Nil", "Nil"),
        ("3D", "it leaves you the 6", "6D"),
        ("2C", "The jack is the danger", "JC"),
    ],
    "Bags": [
        *(("4H", "No heart is higher", card) for card in ("AH", "KH", "QH")),
        ("KC", "that bag would cost you 100", "2D"),
    ],
}


def is_card(choice):
    return choice[-1] in "SHCD"


def choose(tab, choice):
    (tab.card(choice) if is_card(choice) else tab.button(choice)).press("Enter")


def test_a_newcomer_takes_all_five_lessons_and_ends_at_a_first_game(visit):
    tab = visit(viewport={"width": 375, "height": 553})
    coach = tab.region("Lesson")
    way_on = tab.link("Learn to play")
    for number, (name, moves) in enumerate(LESSONS.items(), start=1):
        way_on.click()
        expect(coach).to_contain_text(f"Lesson {number}: {name}")
        for step, (wrong, why, right) in enumerate(moves, start=1):
            expect(coach).to_contain_text(f"{step} of {len(moves)}")
            expect(coach).not_to_contain_text("Watch the others play")
            if is_card(wrong):
                expect(tab.group("South")).to_contain_text("To move")
            choose(tab, wrong)
            expect(coach).to_contain_text(why)
            expect(tab.spoken).to_contain_text(why)
            expect(coach).to_be_in_viewport(ratio=0.99)
            with tab.page.expect_response(lambda answer: answer.request.method == "POST"):
                choose(tab, right)
        way_on = coach.get_by_role("link", name="Next: ")

    tab.button("Play your first game").click()

    game, guest = tab.game(), tab.player()
    assert guest.get(game)["mode"] == "solo"
    eventually(lambda: len(guest.all_of("/games", status="active")) == 1)
    assert guest.get("/me/stats")["games"] == 0
    expect(tab.open("/learn").main.get_by_text("Done")).to_have_count(5)


def test_undo_takes_back_a_card_and_then_the_bid(visit, ada):
    first = on_lead(ada, MIXED, 2)
    tab = visit(ada, first)
    tab.card("9H").click()
    expect(tab.cards).to_have_count(12)

    tab.button("Undo").click()
    expect(tab.cards).to_have_count(13)
    expect(tab.group("South")).to_contain_text("Bid 2")
    tab.button("Undo").click()

    expect(tab.group("Your bid")).to_be_visible()
    expect(tab.button("Undo")).to_be_disabled()
    assert ada.get(first)["end_reason"] == "replaced"
    assert set(cards_of(tab.cards)) == set(MIXED["south"].split())


@pytest.fixture(scope="module")
def blunder(server):
    """A player, and their finished hand in which they bid 13 on a plain hand."""
    player = server.nobody.guest("Ada")
    game = player.solo(rules={"max_hands": 1, "blind_nil": False})
    advance(game, [player], lambda view: view["you"]["legal_bids"])
    player.post(f"{game}/bids", tricks=13)
    advance(game, [player], lambda view: view["scoresheet"])
    from_the_expert(player, f"{game}/hands/1/review")
    return player, game


def test_a_costly_move_is_played_again_and_shown_beside_the_first_time(visit, blunder):
    player, game = blunder
    tab = visit(player, game)
    tab.button("Review my play").click()
    mattered = tab.page.get_by_role("list", name="Moves that mattered").get_by_role("listitem")
    mattered.filter(has_text="Bid 13").get_by_role("button", name="Play from here").click()

    tab.button("3").click()
    expect(tab.group("South")).to_contain_text("Bid 3")
    retry = tab.game()
    again = advance(retry, [player], is_over)

    rows = tab.page.get_by_role("table", name="Both times").locator("tbody tr")
    for row, view in zip((rows.first, rows.last), (player.get(game), again), strict=True):
        points = view["scoresheet"][0]["teams"]["north_south"]["points"]
        expect(row.get_by_role("cell").first).to_contain_text(f"{points} (")
    expect(tab.link("Back to the game")).to_have_attribute("href", f"#/replay/{game[-36:]}")


def test_a_link_deals_the_same_cards_to_a_stranger(visit, ada):
    game = dealt(ada, MIXED, dealer="north", rules={"must_trump": True})
    advance(game, [ada], lambda view: view["scoresheet"])
    sharer = visit(ada, game)
    sharer.button("Share this deal").click()
    route = sharer.dialog.get_by_label("Deal").inner_text().split("#")[1]

    tab = visit(route=route)
    tab.button("Play this deal").click()

    expect(tab.cards).to_have_count(13)
    view = tab.player().get(tab.game())
    assert set(view["you"]["cards"]) == set(MIXED["south"].split())
    assert (view["dealer"], view["rules"]["must_trump"]) == ("north", True)
    expect(tab.open(route[:-9]).main).to_contain_text("This link is not whole.")
