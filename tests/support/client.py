"""A player's side of the API, the same through Django's test client and over real HTTP."""

import httpx
from django.test import Client

API = "/api/v1"


class _DjangoTransport(httpx.BaseTransport):
    def handle_request(self, request):
        skipped = ("content-type", "content-length")
        answer = Client(raise_request_exception=False).generic(
            request.method,
            request.url.raw_path.decode(),
            request.read(),
            content_type=request.headers.get("content-type", ""),
            headers={name: value for name, value in request.headers.items() if name not in skipped},
        )
        return httpx.Response(answer.status_code, headers=answer.items(), content=answer.getvalue())


class Caller:
    """`get`, `post` and the like insist on success and give the JSON. `send` is raw."""

    def __init__(self, http, token=None, player=None):
        self.http = http
        self.token = token
        self.player = player

    @classmethod
    def in_process(cls):
        return cls(httpx.Client(transport=_DjangoTransport(), base_url="http://testserver"))

    @classmethod
    def over_http(cls, url):
        return cls(httpx.Client(base_url=url, timeout=30, trust_env=False))

    @property
    def id(self):
        return self.player["id"]

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}

    def send(self, method, path, json=None, *, headers=None, **options):
        url = path if "://" in path else API + path
        headers = self.headers | (headers or {})
        return self.http.request(method, url, json=json, headers=headers, **options)

    def get(self, path, **params):
        return _success(self.send("GET", path, params=params or None))

    def post(self, path, **body):
        return _success(self.send("POST", path, body))

    def put(self, path, **body):
        return _success(self.send("PUT", path, body or None))

    def patch(self, path, **body):
        return _success(self.send("PATCH", path, body))

    def delete(self, path):
        return _success(self.send("DELETE", path))

    def refusal(self, method, path, json=None, **options):
        """The status and code of an answer that must be a well-formed problem."""
        answer = self.send(method, path, json, **options)
        assert answer.headers["content-type"] == "application/problem+json", answer.text
        problem = answer.json()
        assert problem["status"] == answer.status_code
        assert problem["title"]
        assert problem["detail"]
        return answer.status_code, problem["code"]

    def reason(self, method, path, json=None, **options):
        """The status and `reason_code` of a refusal."""
        answer = self.send(method, path, json, **options)
        return answer.status_code, answer.json().get("reason_code")

    def all_of(self, path, **params):
        """Every row of a paged list."""
        page = self.get(path, **params)
        return page["results"] + (self.all_of(page["next"]) if page["next"] else [])

    def signed_in(self, answer):
        return Caller(self.http, answer["token"], answer["player"])

    def guest(self, name="Guest"):
        return self.signed_in(self.post("/auth/guest", display_name=name))

    def found_club(self, *members, name="Tuesday Spades"):
        club = self.post("/clubs", name=name)
        for member in members:
            member.post("/clubs/join", code=club["join_code"])
        return club

    def solo(self, **settings):
        """A new game's path. Its bots are casual and instant unless the test says otherwise."""
        view = self.post("/games", **{"bot_level": "casual", "pace": "instant", **settings})
        return f"/games/{view['id']}"

    def table(self, **settings):
        """A waiting `table` with quick bots: its path and its code."""
        game = self.solo(mode="table", **settings)
        return game, self.get(game)["code"]

    def duo(self, club, partner=None, **settings):
        """A Duo table's path: waiting, or dealt if there is a partner."""
        game = self.solo(mode="duo", club=club["id"], **settings)
        if partner:
            invite = self.post(f"{game}/invites", player=partner.id)
            partner.post(f"/invites/{invite['id']}/accept")
        return game


def _success(answer):
    assert answer.is_success, f"{answer.status_code} {answer.text}"
    return answer.json() if answer.content else None
