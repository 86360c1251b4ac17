"""What holds for every route: errors, slashes, ids, caching and CORS."""

import pytest
from django.db import OperationalError

from tests.api.routes import ROUTES
from tests.api.world import everything_stored

ORIGIN = "https://cards.example"


@pytest.mark.parametrize("path", ["/api", "/api/", "/api/v1", "/api/v2/me", "/api/v1/me/nothing/"])
@pytest.mark.parametrize("method", ["GET", "POST"])
def test_an_unknown_address_is_a_problem(nobody, method, path):
    assert nobody.refusal(method, f"http://testserver{path}") == (404, "not_found")


def test_a_wrong_method_is_a_problem_that_lists_the_right_ones(world):
    for row in ROUTES:
        path = row.path.format_map(world)
        right = {each.method for each in ROUTES if each.key[1] == row.key[1]}
        for method in {"GET", "POST", "PUT", "OPTIONS"} - right:
            answer = world.nobody.send(method, path)

            assert (answer.status_code, answer.json()["code"]) == (405, "method_not_allowed")
            assert set(answer.headers["Allow"].split(", ")) - {"HEAD"} == right


@pytest.mark.parametrize("page", ["schema", "docs"])
def test_the_schema_and_its_page_are_only_read(nobody, page):
    assert nobody.refusal("POST", f"http://testserver/api/{page}") == (405, "method_not_allowed")
    assert nobody.send("GET", f"http://testserver/api/{page}/").status_code == 200


@pytest.mark.parametrize(
    ("error", "status", "code"),
    [(RuntimeError, 500, "server_error"), (OperationalError, 503, "unavailable")],
)
def test_a_failure_is_a_problem_that_tells_and_keeps_nothing(ada, monkeypatch, error, status, code):
    def fail(*arguments):
        raise error("the ace of spades")

    before = everything_stored()
    monkeypatch.setattr("games.notify.changed", fail)  # after the writes, before their commit

    answer = ada.send("POST", "/games")

    assert (answer.status_code, answer.json()["code"]) == (status, code)
    assert "spades" not in answer.text
    assert ("Retry-After" in answer.headers) == (status == 503)
    assert everything_stored() == before


def test_a_trailing_slash_makes_no_difference(world):
    for row in ROUTES:
        method, path, body = row.request(world)
        # A route that writes is reached as surely by a body that it refuses.
        body = None if method == "GET" else {"joker": True}
        plain, slashed = (world.mate.send(method, path + end, body) for end in ("", "/"))

        assert slashed.status_code == plain.status_code == (400 if body else row.mate)
        assert slashed.content == plain.content or path.endswith(("/stream", "/export"))
    assert world.mate.post("/clubs/", name="Friday")["name"] == "Friday"


def test_an_id_may_be_in_capitals(ada, club):
    view = ada.post("/games", club=club["id"].upper())

    assert view["club"] == club["id"]
    assert ada.get(f"/games/{view['id'].upper()}") == view


def test_no_shared_cache_may_keep_an_answer(ada):
    assert ada.send("GET", "/me").headers["Cache-Control"] == "no-store"
    assert ada.send("GET", ada.solo()).headers["Cache-Control"] == "private, no-cache"


def test_other_origins_are_shut_out_until_they_are_listed(ada, settings):
    def allowed(origin):
        answer = ada.send("GET", "/me", headers={"Origin": origin})
        return answer.headers.get("Access-Control-Allow-Origin")

    assert allowed(ORIGIN) is None
    settings.CORS_ALLOWED_ORIGINS = [ORIGIN]
    assert (allowed(ORIGIN), allowed("https://other.example")) == (ORIGIN, None)


def test_a_listed_origin_may_use_every_header_and_read_every_error(nobody, ada, settings):
    settings.CORS_ALLOWED_ORIGINS = [ORIGIN]
    headers = {"Origin": ORIGIN, "Access-Control-Request-Method": "PATCH"}

    preflight = nobody.send("OPTIONS", "/games/", headers=headers).headers

    needed = {"authorization", "content-type", "idempotency-key", "if-none-match", "last-event-id"}
    assert needed <= set(preflight["Access-Control-Allow-Headers"].split(", "))
    assert {"PUT", "PATCH", "DELETE"} <= set(preflight["Access-Control-Allow-Methods"].split(", "))
    for caller, path, size in [(nobody, "/games", 0), (ada, "/none", 0), (ada, "/games", 70_000)]:
        answer = caller.send("POST", path, content=b" " * size, headers={"Origin": ORIGIN})
        assert answer.is_client_error
        assert answer.headers["Access-Control-Allow-Origin"] == ORIGIN
        exposed = answer.headers["Access-Control-Expose-Headers"].split(", ")
        assert {"ETag", "Retry-After"} <= set(exposed)
