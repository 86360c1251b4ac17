"""Heavy work is bounded, and never takes the threads of moves and probes."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from common import pools
from spades_api.http.dispatch import route_of
from tests.support.play import eventually, my_turn, play_until, wait_for_bots
from tests.support.server import Server

pytestmark = pytest.mark.once

GAME = f"/api/v1/games/{uuid4()}"
WATCHED = GAME.replace("/games", "/service/games")
PATHS = {
    pools.LIGHT: ["/", "/api/v1/auth/guest", GAME, "/api/v1/games", "/api/v1/queue", "/x/healthz"],
    pools.AT_TABLES: [f"{GAME}/{name}" for name in ("cut", "say", "resume", "leave", "ready")],
    pools.NEW_GAMES: [f"{GAME}/rematch", f"/api/v1/tournaments/{uuid4()}/play"],
    pools.STREAMS: [f"{GAME}/stream", "/api/v1/me/stream", f"{WATCHED}/stream"],
    pools.EVENTS: [f"{GAME}/events", f"{WATCHED}/events"],
    pools.MOVES: [f"{GAME}/{name}" for name in ("look", "bids", "passes", "plays")],
    pools.PASSWORDS: [f"/api/v1/auth/{name}" for name in ("register", "login", "password")],
    pools.IDENTITIES: ["/api/v1/auth/oidc", "/api/v1/me/identities"],
    pools.EXPORTS: ["/api/v1/me/export"],
    pools.HINTS: [f"{GAME}/hint"],
    pools.REVIEWS: [f"{GAME}/hands/12/review"],
    pools.RECORDS: [f"{GAME}/record", f"{GAME}/replay", "/api/schema"],
    pools.ADMIN: ["/admin/login", "/admin/games/game", "/admin/games/game/\n/change"],
    pools.LIVENESS: ["/healthz"],
    pools.PROBES: ["/readyz", "/metrics"],
}


@pytest.mark.parametrize("pool", PATHS, ids=lambda pool: pool.what)
def test_a_route_has_its_pool_with_a_trailing_slash_or_without(pool):
    assert {route_of("GET", path + end)[0] for path in PATHS[pool] for end in ("", "/")} == {pool}


@pytest.mark.parametrize("path", ["games", "queue", "service/games"])
def test_a_post_that_opens_a_game_has_a_pool_of_its_own(path):
    assert route_of("POST", f"/api/v1/{path}")[0] is pools.NEW_GAMES


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    """With the expert yet to be compiled."""
    folder = tmp_path_factory.mktemp("pools")
    with Server(
        folder,
        DJANGO_SETTINGS_MODULE="tests.ops.held_settings",
        NUMBA_CACHE_DIR=folder / "numba",
        SPADES_CORS_ORIGINS="*",
    ) as server:
        yield server


@pytest.mark.slow
def test_a_hint_is_refused_at_once_while_the_expert_compiles(serve):
    ada = serve.nobody.guest()
    game = ada.solo()
    play_until(game, [ada], lambda v: v["phase"] == "playing" and my_turn(v), bots=wait_for_bots)

    answer = ada.send("GET", f"{game}/hint")

    assert (answer.status_code, answer.headers["Retry-After"]) == (503, "3")
    assert answer.json()["detail"].startswith("Hints are warming up.")


@pytest.mark.slow
def test_a_full_pool_refuses_the_rest_and_holds_up_nothing_else(serve):
    ada, room = serve.nobody.guest(), pools.PASSWORDS.threads + pools.PASSWORDS.waiting
    hold = serve.folder / "hold"
    hold.touch()

    def register(n):
        body = {"username": f"eve{n}", "password": "queen of trumps"}
        return serve.nobody.send("POST", "/auth/register", body, headers={"Origin": "http://a"})

    with ThreadPoolExecutor(room + 3) as threads:
        sent = [threads.submit(register, n) for n in range(room + 3)]
        try:
            eventually(lambda: sum(each.done() for each in sent) == 3)
            refused = next(each.result() for each in sent if each.done())
            play_until(ada.solo(), [ada], lambda v: v["turn"]["number"] > 8, bots=wait_for_bots)
            for path in ("/healthz", "/readyz", "/admin/login/"):
                assert ada.http.get(path).status_code == 200
        finally:
            hold.unlink()

    assert sorted(each.result().status_code for each in sent) == [201] * room + [503] * 3
    assert refused.json()["reason_code"] == "busy"
    assert 5 <= int(refused.headers["Retry-After"]) <= 15
    assert refused.headers["Access-Control-Allow-Origin"] == "*"
    assert register(99).status_code == 201
