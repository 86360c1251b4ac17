"""Every rate limit and cap. Each is lowered to two here; the docs' test holds the real figures."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.test import RequestFactory
from limits.storage import memory

from common import limits, redis_link
from common.api.base import client_address
from common.problems import Problem
from games.features.friends import friendships
from games.features.leagues import organising as of_leagues
from games.features.practice import retrying
from games.features.queue import tickets
from games.features.service import hooks as of_keys
from games.features.tournaments import organising
from tests.api.spending import LOGIN, SPENDING
from tests.api.world import PASSWORD, everything_stored
from tests.support.operator import with_key
from tests.support.play import eventually, run_bots
from tests.support.ports import spare_port
from tests.support.server import Server

HOMES = {
    name: module
    for module in (limits, tickets, organising, of_leagues, friendships, retrying)
    for name, each in vars(module).items()
    if type(each) in (limits.Rate, limits.Cap)
}
ALL = {name: getattr(module, name) for name, module in HOMES.items()}


@pytest.fixture
def lower(settings, monkeypatch):
    """Turns limits on with one lowered, counted afresh in this process on a clock that is still."""

    def lower(name):
        settings.RATE_LIMITS, settings.REDIS_URL = True, ""
        monkeypatch.setattr(HOMES[name], name, replace(ALL[name], most=2))

    lower.now = float(int(time.time()))
    for module in (limits, memory):
        monkeypatch.setattr(module, "time", SimpleNamespace(time=lambda: lower.now))
    limits._local.storage.reset()
    return lower


def test_every_limit_is_tested():
    assert ALL.keys() == {*SPENDING, "STREAMS"}
    assert {*ALL.values(), of_keys.REQUESTS, of_keys.STREAMS} == {*limits.DECLARED.values()}


@pytest.mark.parametrize("name", SPENDING)
def test_a_limit_refuses_the_request_past_it_until_it_is_lifted(world, lower, settings, name):
    requests, limit = [SPENDING[name](world, n) for n in range(3)], ALL[name]
    lower(name)

    def send(n):
        caller, *request = requests[n]
        return caller.send(*request, headers={"X-Forwarded-For": f"192.0.2.{n}"})

    allowed = {send(0).status_code, send(1).status_code}
    before = everything_stored()
    refused = send(2)

    assert allowed <= {200, 201, 204, 401, 404, 409}
    assert f"The limit is 2 {limit.what}" in refused.json()["detail"]
    wait = limit.seconds if isinstance(limit, limits.Rate) else limit.retry_after
    assert refused.json()["code"] == ("rate_limited" if wait else "limit_reached")
    assert refused.headers.get("Retry-After") == (wait and str(wait))
    assert everything_stored() == before
    settings.RATE_LIMITS = False
    assert send(2).status_code in allowed


def test_a_rate_is_one_players_and_ends_when_retry_after_says(ada, bo, lower):
    lower("NEW_GAMES")
    for _ in range(2):
        ada.solo()
    lower.now += 100

    wait = int(ada.send("POST", "/games").headers["Retry-After"])

    assert bo.send("POST", "/games").status_code == 201
    lower.now += wait - 1.5
    assert ada.send("POST", "/games").status_code == 429
    lower.now += 2
    assert ada.send("POST", "/games").status_code == 201


def test_each_key_has_a_rate_of_its_own_and_none_by_address(nobody, lower, monkeypatch):
    lower("SIGN_UPS")
    monkeypatch.setattr(
        "games.features.service.routes.base.REQUESTS", replace(of_keys.REQUESTS, most=4)
    )
    one, other = with_key(nobody, "players"), with_key(nobody, "players")

    def statuses(key):
        asked = ({"external_id": str(uuid4())} for _ in range(5))
        return [key.send("POST", "/service/players", each).status_code for each in asked]

    assert statuses(one) == statuses(other) == [201, 201, 201, 201, 429]


def test_a_guest_who_registers_is_one_new_player(nobody, lower):
    lower("SIGN_UPS")

    for name in ("ada", "bo_"):
        nobody.guest().post("/auth/register", username=name, password=PASSWORD)

    assert nobody.refusal("POST", "/auth/guest") == (429, "rate_limited")


def test_guesses_at_the_old_password_are_limited(world, lower):
    lower("PASSWORD_TRIES")
    body = {"old_password": "wrong", "new_password": "king of trumps"}

    assert [world.owner.refusal("POST", "/auth/password", body)[0] for _ in "abc"] == [
        401,
        401,
        429,
    ]


def test_guessing_from_one_address_does_not_lock_the_owner_out(world, lower, settings):
    lower("PASSWORD_TRIES")
    settings.PROXY_COUNT = 1

    def log_in(address):
        headers = {"X-Forwarded-For": address}
        return world.nobody.send("POST", "/auth/login", LOGIN, headers=headers).status_code

    assert [log_in(f"198.51.100.{n}, 192.0.2.1") for n in range(3)] == [200, 200, 429]
    assert log_in("192.0.2.2") == 200


def test_a_seat_counts_however_it_was_taken_and_until_it_is_left(ada, bo, club, lower):
    sent = ada.post(f"{ada.duo(club)}/invites", player=bo.id)
    lower("UNFINISHED_GAMES")
    key = {"Idempotency-Key": "k"}
    first, _ = bo.solo(), bo.send("POST", "/games", headers=key)

    assert bo.refusal("POST", f"/invites/{sent['id']}/accept") == (409, "limit_reached")
    assert bo.send("POST", "/games", headers=key).status_code == 201
    bo.post(f"{first}/leave")
    assert bo.post(f"/invites/{sent['id']}/accept")["status"] == "active"


def test_changes_of_pace_are_counted_afresh_in_each_hand(ada, lower, clock):
    lower("PACE_CHANGES")
    game = ada.solo(turn_seconds=1)
    for pace in ("fast", "instant", "instant"):
        ada.patch(game, pace=pace)

    while ada.get(game)["hand_number"] == 1:
        clock.advance(seconds=2)
        run_bots(game)

    assert ada.patch(game, pace="fast")["pace"] == "fast"


@pytest.mark.parametrize(
    ("proxies", "peer", "forwarded", "counted"),
    [
        (0, "192.0.2.1", "198.51.100.7", "192.0.2.1"),
        (1, "192.0.2.1", "forged, 198.51.100.7", "198.51.100.7"),
        (2, "192.0.2.1", "forged, 198.51.100.7, 192.0.2.2", "198.51.100.7"),
        (2, "192.0.2.1", "198.51.100.7", "192.0.2.1"),
        (1, "192.0.2.1", "", "192.0.2.1"),
        (1, "192.0.2.1", "198.51.100.7:50123", "198.51.100.7"),
        (1, "192.0.2.1", "[2001:db8::5]:50123", "2001:db8::/64"),
        (1, "192.0.2.1", "no address", "192.0.2.1"),
        (0, "2001:db8::5", "", "2001:db8::/64"),
        (0, "::ffff:192.0.2.1", "", "192.0.2.1"),
    ],
)
def test_whose_address_is_counted(settings, proxies, peer, forwarded, counted):
    settings.PROXY_COUNT = proxies
    request = RequestFactory().get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)

    assert client_address(request) == counted


def allowed_of(rate, who, tries):
    for n in range(tries):
        try:
            rate.spend(who)
        except Problem:
            return n
    return tries


@pytest.fixture
def use_redis(settings, monkeypatch):
    def use(url):
        settings.RATE_LIMITS, settings.REDIS_URL = True, url
        monkeypatch.setattr(redis_link, "_link_to", cache(redis_link.Link))

    return use


@pytest.mark.parametrize(("unshared", "allowed"), [(0, [6, 4, 0]), (2, [6, 6, 2])])
def test_processes_share_a_count_through_redis(settings, use_redis, unshared, allowed):
    if not settings.REDIS_URL:
        pytest.skip("Needs REDIS_URL.")
    use_redis(settings.REDIS_URL)
    rate, who = limits.Rate("tries", 10, 120, unshared), uuid4()

    def in_a_new_process():
        limits._local.storage.reset()
        return allowed_of(rate, who, 6)

    assert [in_a_new_process() for _ in allowed] == allowed


def test_a_process_still_counts_while_redis_is_down(use_redis):
    use_redis(f"redis://127.0.0.1:{spare_port()}/0")

    assert allowed_of(limits.Rate("tries", 10, 120), uuid4(), 20) == 10


@pytest.mark.slow
def test_the_real_server_caps_streams_and_is_not_fooled_by_a_forwarded_address(tmp_path):
    with Server(tmp_path, SPADES_RATE_LIMITS="on") as server:
        ada = server.nobody.guest()
        opening = ada.http.build_request("GET", "/api/v1/me/stream", headers=ada.headers)
        streams = [ada.http.send(opening, stream=True) for _ in range(limits.STREAMS.most)]
        assert {stream.status_code for stream in streams} == {200}
        assert eventually(lambda: status_of(ada, opening) == 429)
        streams.pop().close()
        assert eventually(lambda: status_of(ada, opening) == 200)

        def sign_up(n):
            forged = {"X-Forwarded-For": f"192.0.2.{n}", "Forwarded": f"for=192.0.2.{n}"}
            return server.nobody.send("POST", "/auth/guest", headers=forged).status_code

        most = limits.SIGN_UPS.most
        assert [sign_up(n) for n in range(most)] == [201] * (most - 1) + [429]
        for stream in streams:
            stream.close()


@pytest.mark.slow
def test_the_setting_lifts_the_cap_on_streams(server):
    ada = server.nobody.guest()
    opening = ada.http.build_request("GET", "/api/v1/me/stream", headers=ada.headers)

    streams = [ada.http.send(opening, stream=True) for _ in range(limits.STREAMS.most + 5)]

    assert {stream.status_code for stream in streams} == {200}
    for stream in streams:
        stream.close()


def status_of(caller, request):
    answer = caller.http.send(request, stream=True)
    answer.close()
    return answer.status_code


def test_two_threads_never_restart_the_counters_timer_at_once(settings, monkeypatch):
    settings.RATE_LIMITS, settings.REDIS_URL = True, ""

    starting, at_once = [], []

    class SlowToStart(threading.Timer):
        def start(self):
            starting.append(self)
            time.sleep(0.05)
            at_once.append(len(starting))
            super().start()
            starting.pop()

    limits._local.storage.timer.join()
    monkeypatch.setattr(threading, "Timer", SlowToStart)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(limits.REQUESTS.spend, range(4)))

    assert max(at_once) == 1
