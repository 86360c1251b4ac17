"""A member of staff at the admin, filling in its forms as a browser would."""

import re
from html import unescape
from html.parser import HTMLParser

from django.contrib.auth.models import Group
from django.test import Client
from django.utils.html import strip_tags

from clubs.models import Player
from games.engine.cards import ALL_CARDS

PASSWORD = "quiet river 77"
CLUBS, PLAYERS = "/admin/clubs/club/", "/admin/clubs/player/"
GAMES, INVITES = "/admin/games/game/", "/admin/games/invite/"
REPORTS = "/admin/clubs/report/"
TICKETS, RATINGS = "/admin/lobby/ticket/", "/admin/ratings/rating/"
WEBHOOKS, MESSAGES = "/admin/webhooks/webhook/", "/admin/webhooks/message/"
ACTIONS, GROUPS = "/admin/clubs/staffaction/", "/admin/auth/group/"


class Desk:
    def __init__(self, username, *, group=None, superuser=False):
        self.player = Player(
            username=username, display_name=username, is_staff=True, is_superuser=superuser
        )
        self.player.set_password(PASSWORD)
        self.player.save()
        self.player.groups.set(Group.objects.filter(name=group))
        self.id = str(self.player.pk)
        self.client = Client()
        self.client.force_login(self.player)

    def get(self, path, **params):
        return self.client.get(path, params)

    def html(self, path, **params):
        answer = self.get(path, **params)
        assert answer.status_code == 200
        return answer.content.decode()

    def crawl(self):
        """Follow every link in the admin, and give each page's text by its address."""
        pages, waiting = {}, ["/admin/"]
        while waiting:
            address = waiting.pop()
            if address not in pages:
                answer = self.client.get(address, follow=True)
                assert answer.status_code == 200, address
                pages[address] = answer.content.decode()
                pattern = r'(?:href|data-events|data-position)="(/admin/[^"?]*)'
                waiting += re.findall(pattern, pages[address])
        return pages

    def listed(self, path, **params):
        return {str(row.pk) for row in self.get(path, **params).context["cl"].result_list}

    def form(self, path, **params):
        """What the page's main form would send if it were saved untouched."""
        return form_in(self.html(path, **params))

    def history(self, path, thing):
        """Who did what, for each entry."""
        rows = re.findall(r"</th>(<td>.*?)</tr>", self.html(page(path, thing, "history")))
        return [text(row.replace("</td>", " ")) for row in rows]

    def save(self, path, form=None, **changes):
        """Send a form, and give the messages and errors that come back."""
        form = self.form(path) if form is None else form
        return said(self.client.post(path, form | changes, follow=True))

    def choose(self, path, action, *ids, **more):
        data = {"action": action, "_selected_action": [id_of(each) for each in ids], **more}
        return self.client.post(path, data, follow=True)

    def act(self, path, action, *ids, **answers):
        """Take an action and confirm it, and give the messages."""
        return said(self.choose(path, action, *ids, confirmed="yes", **answers))


def form_in(html):
    reader = _FormReader()
    reader.feed(html)
    return reader.values


def text(html):
    return " ".join(unescape(strip_tags(html)).split())


def untagged(words):
    return re.sub(r" #[0-9A-F]{4}\b", "", words)


def panel(html, title):
    """The words of a panel on a thing's page, or None if it has none of that title."""
    found = re.search(rf'<section class="panel" aria-label="{title}">(.*?)</section>', html, re.S)
    return found and untagged(text(re.sub("</t[dh]>", " ", found[1])))


def cards_in(text):
    """As the API writes them, or as the timeline does."""
    text = re.sub(r'"trumps": \[[^]]*\]', "", text)  # the order of the deck, whoever holds them
    plain = text.translate(str.maketrans("♠♥♣♦", "SHCD"))
    words = re.findall(r"""(?<=["'>\s])(?:10|\w)[A-Z](?=["'<\s])""", plain)
    return {word.replace("10", "T") for word in words} & set(ALL_CARDS)


def id_of(thing):
    """Of a caller, a JSON object, a game's path or an id."""
    return thing["id"] if isinstance(thing, dict) else str(getattr(thing, "id", thing))[-36:]


def page(path, thing, what="change"):
    return f"{path}{id_of(thing)}/{what}/"


def said(answer):
    assert answer.status_code == 200
    errors = answer.context.get("errors") or getattr(answer.context.get("form"), "errors", "")
    return unescape(" ".join([*map(str, answer.context["messages"]), str(errors)]).strip())


class _FormReader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.inside, self.select = {}, False, None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.inside = given.get("id", "").endswith("_form")
        elif tag == "select":
            self.select = given["name"]
        elif tag == "option" and "selected" in given:
            self._add(self.select, given["value"])
        elif tag == "input" and given["type"] != "submit":
            tick = given["type"] == "checkbox"
            if not tick or "checked" in given:
                self._add(given["name"], given.get("value", "on" if tick else ""))

    def _add(self, name, value):
        if self.inside:
            self.values.setdefault(name, []).append(value)
