"""Every route: a good request to it, and the status that each kind of caller gets."""

import re
from typing import Any, NamedTuple

from tests.api.world import PASSWORD
from tests.support.boards import in_days


class Row(NamedTuple):
    method: str
    path: str  # with the names of a World's parts in braces
    owner: int
    mate: int
    outsider: int
    nobody: int = 401
    body: Any = None  # or a function of the World

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def key(self):
        return route_key(self.method, self.path)

    def request(self, world):
        body = self.body(world) if callable(self.body) else self.body
        return self.method, self.path.format_map(world), body


def route_key(method, path):
    """The same for a row, a URL pattern and a path of the schema."""
    return method.upper(), re.sub(r"\{.*?\}|<.*?>|\b1(?=/)", "*", path.split("api/v1")[-1])


def _a_legal_card(world):
    return {"card": world.playing["you"]["legal_cards"][0]}


def a_tournament(world):
    return {"club": world["club"], "name": "Cup", "opens_at": in_days(1), "closes_at": in_days(2)}


def a_league(world):
    return {"club": world["club"], "name": "Cup", "format": "swiss"}


def _a_pair(world):
    return {"players": [world["owner"], world["partner"]], "name": "Nil Desperandum"}


def _a_ruling(world):
    return {"winner": world.match["pairs"][0], "reason": "Agreed"}


def _a_link(world):
    return {"id_token": world.id_token(), "password": PASSWORD}


def _a_reset(world):
    return {"code": world.reset_code, "new_password": "king of trumps"}


_LOGIN = {"username": "ada", "password": PASSWORD}
_NEW_PASSWORD = {"old_password": PASSWORD, "new_password": "king of trumps"}

ROUTES = [
    Row("POST", "/auth/guest", 201, 201, 201, 201),
    # The first to ask, who is nobody, takes the name.
    Row("POST", "/auth/register", 409, 409, 409, 201, _LOGIN | {"username": "eve"}),
    Row("POST", "/auth/login", 200, 200, 200, 200, _LOGIN),
    Row("POST", "/auth/password", 204, 403, 403, body=_NEW_PASSWORD),
    Row("POST", "/auth/logout", 204, 204, 204),
    Row("POST", "/auth/stream-ticket", 201, 201, 201),
    Row("POST", "/auth/oidc", 200, 200, 200, 200, lambda world: {"id_token": world.id_token()}),
    Row("POST", "/auth/email/confirm", 204, 401, 401, body=lambda w: {"code": w.email_code}),
    Row("POST", "/auth/reset", 204, 204, 204, 204, {"email": "ada@example.com"}),
    # The first to ask uses the code up.
    Row("POST", "/auth/reset/confirm", 401, 401, 401, 200, _a_reset),
    Row("GET", "/rule-options", 200, 200, 200, 200),
    Row("GET", "/server", 200, 200, 200, 200),
    Row(
        "POST", "/me/email", 204, 403, 403, body={"email": "ada@example.com", "password": PASSWORD}
    ),
    Row("GET", "/me/identities", 200, 200, 200),
    Row("POST", "/me/identities", 201, 403, 403, body=_a_link),
    Row("DELETE", "/me/identities/{identity}", 204, 404, 404),
    Row("GET", "/me/devices", 200, 200, 200),
    Row("DELETE", "/me/devices/{device}", 204, 404, 404),
    Row("GET", "/me/export", 200, 200, 200),
    Row("GET", "/me", 200, 200, 200),
    Row("PATCH", "/me", 200, 200, 200, body={"display_name": "Eve"}),
    Row("DELETE", "/me", 204, 204, 204),
    Row("GET", "/me/stats", 200, 200, 200),
    Row("GET", "/me/stream", 200, 200, 200),
    Row("GET", "/me/blocks", 200, 200, 200),
    Row("PUT", "/me/blocks/{partner}", 204, 204, 204),
    Row("DELETE", "/me/blocks/{partner}", 204, 204, 204),
    Row(
        "POST", "/reports", 201, 201, 201, body=lambda w: {"player": w["partner"], "reason": "name"}
    ),
    Row("GET", "/clubs", 200, 200, 200),
    Row("POST", "/clubs", 201, 201, 201, body={"name": "Friday"}),
    Row("POST", "/clubs/join", 200, 200, 200, body=lambda world: {"code": world.club["join_code"]}),
    Row("GET", "/clubs/{club}", 200, 200, 404),
    Row("PATCH", "/clubs/{club}", 200, 403, 404, body={"name": "Friday"}),
    Row("POST", "/clubs/{club}/join-code", 200, 403, 404),
    Row("GET", "/clubs/{club}/members", 200, 200, 404),
    Row("PATCH", "/clubs/{club}/members/{partner}", 200, 403, 404, body={"role": "admin"}),
    Row("DELETE", "/clubs/{club}/members/{partner}", 204, 403, 404),
    Row("GET", "/clubs/{club}/bans", 200, 403, 404),
    Row("DELETE", "/clubs/{club}/bans/{banned}", 204, 403, 404),
    Row("GET", "/clubs/{club}/leaderboard", 200, 200, 404),
    Row("GET", "/invites", 200, 200, 200),
    Row("GET", "/invites/{sent}", 200, 404, 404),
    Row("POST", "/invites/{received}/accept", 200, 404, 404),
    Row("POST", "/invites/{received}/decline", 200, 404, 404),
    Row("POST", "/invites/{sent}/cancel", 200, 404, 404),
    Row("POST", "/queue", 200, 200, 200, body={"preset": "quick"}),
    Row("GET", "/queue", 404, 404, 404),
    Row("DELETE", "/queue", 204, 204, 204),
    Row("GET", "/players/{partner}", 200, 200, 200),
    Row("GET", "/leaderboard", 200, 200, 200),
    Row("GET", "/tournaments", 200, 200, 200),
    Row("POST", "/tournaments", 201, 403, 422, body=a_tournament),
    Row("GET", "/tournaments/daily", 200, 200, 200),
    Row("GET", "/tournaments/{tournament}", 200, 200, 404),
    Row("PATCH", "/tournaments/{tournament}", 200, 403, 404, body={"name": "Spring Cup"}),
    Row("DELETE", "/tournaments/{tournament}", 204, 403, 404),
    Row("POST", "/tournaments/{tournament}/play", 200, 200, 404),
    Row("GET", "/tournaments/{tournament}/standings", 200, 200, 404),
    Row("GET", "/tournaments/{begun}/boards/{board}", 200, 403, 404),
    Row("GET", "/me/friends", 200, 200, 200),
    Row("PUT", "/me/friends/{partner}", 204, 204, 204),
    Row("DELETE", "/me/friends/{partner}", 204, 204, 204),
    Row("GET", "/leagues", 200, 200, 200),
    Row("POST", "/leagues", 201, 403, 422, body=a_league),
    Row("GET", "/leagues/{league}", 200, 200, 404),
    Row("PATCH", "/leagues/{league}", 200, 403, 404, body={"name": "Plate"}),
    Row("DELETE", "/leagues/{league}", 204, 403, 404),
    Row("POST", "/leagues/{league}/pairs", 201, 403, 404, body=_a_pair),
    Row("PATCH", "/leagues/{league}/pairs/{pair}", 200, 403, 404, body=_a_pair),
    Row("DELETE", "/leagues/{league}/pairs/{pair}", 204, 403, 404),
    Row("POST", "/leagues/{league}/rounds", 201, 403, 404, body={"number": 1}),
    Row("POST", "/leagues/{drawn}/matches/{match}/ruling", 200, 403, 404, body=_a_ruling),
    Row("GET", "/leagues/{league}/standings", 200, 200, 404),
    Row("GET", "/presets", 200, 200, 200, 200),
    Row("GET", "/bot-levels", 200, 200, 200, 200),
    Row("GET", "/games", 200, 200, 200),
    Row("POST", "/games", 201, 201, 422, body=lambda world: {"club": world["club"]}),
    Row("GET", "/games/{bidding}", 200, 200, 404),
    Row("PATCH", "/games/{bidding}", 200, 403, 404, body={"pace": "fast"}),
    Row("POST", "/games/{waiting}/invites", 201, 403, 404, body=lambda w: {"player": w["partner"]}),
    Row("POST", "/games/{bidding}/look", 200, 403, 404),
    Row("POST", "/games/{bidding}/bids", 200, 403, 404, body={"tricks": 3}),
    Row("POST", "/games/{playing}/plays", 200, 403, 404, body=_a_legal_card),
    Row("POST", "/games/{playing}/passes", 409, 403, 404, body={"cards": ["AS"]}),
    Row("POST", "/games/{bidding}/claim", 409, 403, 404),
    Row("POST", "/games/{bidding}/concede", 200, 403, 404),
    Row("POST", "/games/{practised}/retry", 201, 404, 404, body={"turn": 1}),
    Row("POST", "/games/{bidding}/cut", 200, 403, 404, body={"text": "c0ffee"}),
    Row("POST", "/games/{shared}/say", 200, 403, 404, body={"phrase": "hello"}),
    Row("POST", "/games/{shared}/sit", 200, 403, 404, body={"seat": "east"}),
    Row("POST", "/games/{bidding}/ready", 200, 403, 404),
    Row("POST", "/games/{shared}/start", 200, 403, 404),
    Row("DELETE", "/games/{shared}/players/{partner}", 204, 403, 404),
    Row("GET", "/tables/{code}", 200, 200, 200),
    Row("POST", "/tables/{code}/join", 200, 200, 200),
    Row("POST", "/games/{bidding}/resume", 200, 403, 404),
    Row("POST", "/games/{bidding}/leave", 200, 403, 404),
    Row("POST", "/games/{over}/rematch", 201, 403, 404),
    Row("GET", "/games/{playing}/hint", 200, 403, 404),
    Row("GET", "/games/{scored}/hands/1/review", 200, 403, 404),
    Row("GET", "/games/{bidding}/events", 200, 200, 404),
    Row("GET", "/games/{bidding}/stream", 200, 200, 404),
    Row("GET", "/games/{bidding}/replay", 200, 200, 404),
    Row("GET", "/games/{over}/record", 200, 200, 404),
]
