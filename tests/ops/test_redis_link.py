"""While Redis is away, few callers wait for it."""

import signal
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import redis
from redis import TimeoutError as RedisTimeoutError

from common import redis_link
from tests.ops.scraping import TOKEN, scrape
from tests.support import sse
from tests.support.play import play_until, wait_for_bots
from tests.support.server import RedisServer, Server


@pytest.fixture
def time(monkeypatch):
    time = SimpleNamespace(now=100.0, monotonic=lambda: time.now)
    monkeypatch.setattr(redis_link, "time", time)
    return time


@pytest.fixture
def link():
    return redis_link.Link("")


def time_out():
    raise RedisTimeoutError


def test_after_a_failure_it_rests_and_then_one_caller_tries(time, link):
    assert not link.attempt(time_out)
    assert not link.attempt(pytest.fail)
    assert link.is_away()

    time.now += redis_link.REST_SECONDS
    meanwhile = []
    assert link.attempt(lambda: meanwhile.append(link.attempt(pytest.fail)))

    assert meanwhile == [False]
    assert not link.is_away()


def test_an_outage_is_logged_once(time, link, caplog):
    for _ in range(3):
        link.attempt(time_out)
        time.now += redis_link.REST_SECONDS

    assert len(caplog.records) == 1


@pytest.mark.once
@pytest.mark.slow
def test_a_frozen_redis_holds_up_no_request(tmp_path):
    (tmp_path / "own").mkdir()
    with RedisServer(tmp_path / "own") as own:
        server = Server(tmp_path, SPADES_RATE_LIMITS="on")
        server.env["REDIS_URL"] = own.url
        with ExitStack() as stops:
            stops.callback(server.stop)
            ada = server.start().nobody.guest()
            ada.solo()
            own.child.send_signal(signal.SIGSTOP)

            # Redis stays frozen, so a request that waited for it would never be answered.
            game = ada.solo()
            play_until(game, [ada], lambda view: view["turn"]["number"] > 8, bots=wait_for_bots)

    assert "Redis does not answer" in server.output()


@pytest.mark.once
@pytest.mark.slow
def test_each_use_keeps_to_its_own_redis_and_is_watched_apart(tmp_path):
    names = {
        "broker": "REDIS_URL",
        "limits": "SPADES_LIMITS_REDIS_URL",
        "live": "SPADES_LIVE_REDIS_URL",
    }
    server = Server(tmp_path, SPADES_RATE_LIMITS="on", SPADES_METRICS_TOKEN=TOKEN)
    with ExitStack() as stops:
        own = {use: stops.enter_context(RedisServer(tmp_path)) for use in names}
        server.env |= {name: own[use].url for use, name in names.items()}
        stops.callback(server.stop)
        ada = server.start().nobody.guest()
        game = ada.solo()
        with sse.stream(ada, f"{game}/stream"):
            play_until(game, [ada], lambda view: view["turn"]["number"] > 8, bots=wait_for_bots)

        def uses_of(url):
            with redis.Redis.from_url(url) as client:
                commands = client.info("commandstats")
                signs = {
                    "broker": "cmdstat_lpush" in commands,
                    "limits": client.keys("spades:rate*"),
                    "live": client.pubsub_channels("spades:changed:*")
                    and "cmdstat_publish" in commands,
                }
            return [use for use, sign in signs.items() if sign]

        assert {use: uses_of(own[use].url) for use in names} == {use: [use] for use in names}

        own["limits"].stop()
        scraped = scrape(ada.http)
        up = {use: scraped("spades_redis_up", use=use) for use in names}
        assert up == {"broker": 1, "limits": 0, "live": 1}
