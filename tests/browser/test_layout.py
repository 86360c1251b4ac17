"""What fits on a screen, and what may take a tap."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.browser.advice import LONG_HINT
from tests.browser.tab import advance, mid_trick, to_play
from tests.support.play import eventually, my_turn

PHONE = {"width": 360, "height": 640}
SIZES = [(844, 340), (1366, 625), (375, 553), (667, 331), (768, 950), (1024, 640), (1440, 900)]
# For each part of the table, the box around all of its elements.
BOXES = """(parts) => {
    scrollTo(0, 0);
    return parts.map((part) => {
        const shown = [...document.querySelectorAll(part)].filter((e) => !e.hidden);
        const all = shown.map((e) => e.getBoundingClientRect());
        const [least, most] = [Math.min, Math.max].map((f) => (s) => f(...all.map((b) => b[s])));
        return [least("left"), least("top"), most("right"), most("bottom")];
    });
}"""
OVERFLOWING = """() => [...document.querySelectorAll(".advice, .line span, .figures")]
    .filter((e) => e.scrollHeight > e.clientHeight + 2 || e.scrollWidth > e.clientWidth + 1)
    .map((e) => e.textContent)"""


def boxes(tab, *parts):
    return dict(zip(parts, tab.page.evaluate(BOXES, parts), strict=True))


def overlap(one, other):
    return all(min(one[n + 2], other[n + 2]) - max(one[n], other[n]) > 3 for n in (0, 1))


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize("choice", [".dock", ".trick .card"], ids=["bidding", "playing"])
def test_the_table_fits_the_window_and_a_hint_moves_no_card(visit, ada, choice):
    # A table with hints has every tool.
    game, _ = ada.table(turn_seconds=3000, hints=True, rules={"blind_nil": False})
    ada.post(f"{game}/start")
    view = advance(game, [ada], my_turn if choice == ".dock" else to_play)
    view["seats"]["west"]["bid"] = view["seats"]["north"]["bid"] = {"tricks": 0, "blind": True}
    if choice != ".dock":
        view["trick"] = [{"seat": seat, "card": "KD"} for seat in view["seats"]]
    hint = LONG_HINT | {"turn": view["turn"]["number"]}
    tab = visit(ada, "/rules")
    tab.stream_only(game, view)
    tab.page.route("**/hint", lambda route: route.fulfill(json=hint))
    expect(tab.open(game).cards).to_have_count(13)

    def hands():
        for width, height in SIZES:
            tab.page.set_viewport_size({"width": width, "height": height})
            yield boxes(tab, ".hand button")

    before = list(hands())
    tab.button("Hint").click()
    expect(tab.advice).to_contain_text(LONG_HINT["reason"])
    plates = [f".{place} .plate" for place in ("left", "top", "right")]
    for size, was, now in zip(SIZES, before, hands(), strict=True):
        assert now == was, size
        parts = boxes(tab, choice, ".hand .card", ".line", ".advice", ".tools *", *plates)
        for part, (left, top, right, bottom) in parts.items():
            assert 0 <= left < right <= size[0], (size, part)
            assert 0 <= top < bottom <= size[1], (size, part)
        clashes = [(a, b) for a, b in combinations(parts, 2) if overlap(parts[a], parts[b])]
        assert clashes == [], size
        assert tab.page.evaluate(OVERFLOWING) == [], size
        strip, card = tab.cards.first, tab.cards.first.locator(".card")
        assert strip.bounding_box()["width"] > card.bounding_box()["width"] / 3, size


def test_the_ways_to_play_and_a_waiting_table_fit_the_window(visit, server):
    wide = server.nobody.guest("W" * 30)
    game, code = wide.table()
    server.nobody.guest("W" * 30).post(f"/tables/{code}/join", seat="west")
    tabs = {"/": visit(), game: visit(wide)}
    screens = {
        "/": ("Play now", [".pitch .button", ".way button:not([hidden])"]),
        game: ("Start", [".share", ".chair", ".room .stack button"]),
    }
    for route, (landmark, parts) in screens.items():
        tab = tabs[route]
        expect(tab.open(route).button(landmark)).to_be_visible()
        for width, height in SIZES[:3]:
            tab.page.set_viewport_size({"width": width, "height": height})
            for part, (left, top, right, bottom) in boxes(tab, *parts).items():
                assert 0 <= left < right <= width, (width, part)
                assert 0 <= top < bottom <= height, (width, part)


@pytest.mark.smoke
def test_what_appears_or_moves_under_a_finger_takes_no_tap(visit, ada):
    game = ada.solo()
    advance(game, [ada], my_turn)
    tab, moves = visit(ada, "/rules", hurried=False, viewport=PHONE), []
    page = tab.page
    page.on("request", lambda r: r.url.endswith(("/bids", "/plays")) and moves.append(r.url))
    page.clock.install(time=0)
    page.clock.pause_at(3600)

    def wait_for(check):
        eventually(lambda: check() or page.clock.run_for(50))

    def takes_only_the_later_tap(control):
        spot, before = centre(control), len(moves)
        page.clock.run_for(300)
        page.mouse.click(*spot)
        page.clock.run_for(300)
        assert len(moves) == before
        with page.expect_response(lambda answer: answer.request.method == "POST"):
            page.mouse.click(*spot)
        assert len(moves) == before + 1

    tab.open(game).button("Look at cards").press("Enter")
    wait_for(tab.button("9").is_visible)
    takes_only_the_later_tap(tab.button("9"))

    # Any card is offered, so that the one which lands under the finger could be played.
    view = advance(game, [ada], mid_trick)
    view["you"]["legal_cards"] = view["you"]["cards"]
    tab.open("/rules").stream_only(game, view)
    page.route("**/plays", lambda route: route.fulfill(json=view))
    tab.open(game)
    wait_for(lambda: tab.playable.count() == len(view["you"]["cards"]))
    page.clock.run_for(600)
    page.evaluate("document.querySelector('.hand button:last-child').remove()")
    takes_only_the_later_tap(tab.cards.last)


def test_a_control_that_a_question_covered_takes_no_tap_at_once(visit, ada):
    tab = visit(ada, "/account", hurried=False)
    tab.page.clock.install(time=0)
    tab.button("Sign out").press("Enter")
    # Lay the question's button over the page's, as can happen at some size of window.
    x, y = centre(tab.page.locator("main button", has_text="Sign out"))
    place = "(e, [x, y]) => Object.assign(e.style, { position: 'fixed', left: x, top: y })"
    tab.button("Cancel").evaluate(place, [f"{x - 20}px", f"{y - 20}px"])
    tab.dialog.evaluate("(e) => e.classList.add('measured')")
    expect(tab.page.locator("[data-settling]")).to_have_count(0)
    tab.page.clock.pause_at(3600)
    tab.page.mouse.click(x, y)
    expect(tab.page.locator("dialog")).to_have_count(0)
    tab.page.mouse.click(x, y)
    assert tab.dialog.count() == 0
    tab.page.clock.run_for(600)
    tab.page.mouse.click(x, y)
    expect(tab.dialog).to_be_visible()


def test_each_card_of_the_fan_shows_its_corner(visit):
    on_top = """(cards) => {
        for (const card of cards) card.style.pointerEvents = "auto";
        return cards.map((card) => {
            const { x, y, width, height } = card.querySelector("text").getBoundingClientRect();
            return card.contains(document.elementFromPoint(x + width / 2, y + height / 2));
        });
    }"""
    fan = visit().page.locator(".fan .card")
    expect(fan).to_have_count(5)
    assert fan.evaluate_all(on_top) == [True] * 5


def test_every_screen_fits_a_phone(visit, server):
    wide = server.nobody.guest("W" * 30)
    club = wide.found_club(server.nobody.guest("M" * 30), name="W" * 30)
    game = wide.solo(club=club["id"])
    advance(game, [wide], lambda view: view["scoresheet"] and to_play(view))
    tab = visit(wide, viewport=PHONE)
    replay = game.replace("games", "replay") + "/30"
    landmarks = {
        "/clubs": "Your clubs",
        f"/club/{club['id']}": "Leaderboard",
        "/history": "Your games",
        "/account": "Profile",
        "/rules": "Scoring",
        f"/player/{wide.id}": "Win rate",
        "/": "Carry on playing",
        replay: "Hand 1, trick",
        game: "Your turn to",
    }
    for route, text in landmarks.items():
        expect(tab.open(route).main).to_contain_text(text)
        assert tab.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], route
    for card in tab.cards.all():
        expect(card).to_be_in_viewport()
        assert card.bounding_box()["width"] >= 44
    tab.play_a_card()

    tab.button("Cut the deck").click()
    expect(tab.notice).to_have_text("You have cut the next deal.")
    parts = boxes(tab, "nav", ".toast")
    assert not overlap(parts["nav"], parts[".toast"])
