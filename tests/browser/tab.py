"""The page as a player meets it: by role and name."""

import json

from playwright.sync_api import expect

from tests.support.client import Caller
from tests.support.play import eventually, my_turn, play_until, wait_for_bots

#: For hangs, not for speed. A server's first hint has to compile the expert.
LIMIT_MS = 90_000
HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


class Tab:
    def __init__(self, page, server):
        self.page = page
        self.server = server
        self.hand = self.group("Your hand")
        self.cards = self.hand.get_by_role("button")
        self.playable = self.hand.get_by_role("button", disabled=False)
        self.trick = self.group("Trick").get_by_role("img")
        self.scores = page.get_by_role("table", name="Scores")
        self.spoken = page.get_by_role("log")
        self.main = page.get_by_role("main")
        self.advice = page.locator(".advice")
        self.sort = page.get_by_role("button", name="Sort")
        self.dialog = page.get_by_role("dialog")
        self.notice = page.locator("#notice")
        self.connection = page.locator("#connection")

    def open(self, route):
        """`route` is one of the page's, or a game's API path."""
        self.page.goto(f"/#{route.replace('/games/', '/game/')}" if route else "/")
        return self

    def another_window(self, route):
        """Of the same browser, so it shares this one's storage and connections."""
        return Tab(self.page.context.new_page(), self.server).open(route)

    def card(self, card):
        return self.hand.locator(f"[data-card='{card}']")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def group(self, name):
        return self.page.get_by_role("group", name=name, exact=True)

    def region(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def set_hidden(self, hidden):
        """As when the player goes to another tab, or comes back."""
        self.page.evaluate(HIDE, hidden)

    def refuse_as_busy(self, pattern):
        """Answer these requests with 503 and `Retry-After` until `page.unroute(pattern)`."""
        problem = {"status": 503, "code": "unavailable", "title": "Busy", "detail": "Try later."}
        answer = {"status": 503, "json": problem, "headers": {"Retry-After": "1"}}
        self.page.route(pattern, lambda route: route.fulfill(**answer))

    def stream_only(self, game, *messages):
        """Stand in for a game's stream: views and events as given, and then silence."""
        names = ["" if "seq" in each else "event: view\n" for each in messages]
        blocks = zip(names, map(json.dumps, messages), strict=True)
        body = "".join(f"{name}data: {data}\n\n" for name, data in blocks)
        self.page.route(
            f"**{game}/stream*",
            lambda route: "after=" in route.request.url or route.fulfill(body=body),
        )

    def submit(self, action, **fields):
        """Fill in the form whose button is `action`. Fields go by their labels."""
        form = self.page.locator("form").filter(has=self.button(action))
        for label, value in fields.items():
            form.get_by_label(label.replace("_", " ")).fill(value)
        self.button(action).click()
        return form

    def player(self):
        """An API caller for whoever is signed in here."""
        saved = json.loads(self.page.evaluate("localStorage['spades.session']"))
        return Caller(self.server.nobody.http, saved["token"], saved["player"])

    def game(self):
        """The API path of the table on show."""
        expect(self.scores).to_be_visible()
        return "/games/" + self.page.url.rsplit("/", 1)[1]

    def play_a_card(self):
        card = self.playable.first.get_attribute("data-card")
        self.playable.first.click()
        expect(self.card(card)).to_have_count(0)
        return card

    def expect_to_show(self, view):
        """Wait for the cards of a view in which it is this player's turn to play."""
        expect(self.cards).to_have_count(len(view["you"]["cards"]))
        expect(self.playable).to_have_count(len(view["you"]["legal_cards"]))
        assert cards_of(self.cards) == view["you"]["cards"]
        assert set(cards_of(self.playable)) == set(view["you"]["legal_cards"])
        assert set(cards_of(self.trick)) == {play["card"] for play in view["trick"]}


def cards_of(locator):
    return locator.evaluate_all("all => all.map((each) => each.dataset.card)")


def advance(game, players, done):
    return play_until(game, players, done, bots=wait_for_bots)


def to_play(view):
    return my_turn(view) and view["phase"] == "playing"


def mid_trick(view):
    return to_play(view) and bool(view["trick"])


def from_the_expert(player, path):
    """A hint or a review. The server may refuse both until it has compiled the expert."""
    eventually(lambda: player.send("GET", path).status_code != 503, LIMIT_MS / 1000)
    return player.get(path)


def events_of(player, game, kind):
    events = player.all_of(f"{game}/events", limit=1000)
    return [event for event in events if event["type"] == kind]
