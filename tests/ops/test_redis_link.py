"""While Redis is away, few callers wait for it."""

import signal
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from redis import TimeoutError as RedisTimeoutError

from common import redis_link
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
