"""The service's time, in processes that share a database whose clock steps."""

import time
from contextlib import contextmanager

import pytest
from django.utils import timezone

from common import clock, limits, redis_link
from common.db import timekeeping
from common.db.timekeeping import DOUBT_SECONDS, Timekeeper
from common.jobs.leader import Leader
from common.problems import Problem
from tests.support.play import eventually

START, HOUR = 1_800_000_000, 3600


class Host:
    def __init__(self, world):
        self.world, self.keeper, self.setting, self.paused_for = world, Timekeeper(), None, 0

    @contextmanager
    def running(self):
        self.world.host, clock._setting = self, self.setting
        yield
        self.setting = clock._setting

    def keep(self):
        with self.running():
            return self.keeper.keep()

    def error(self, now=clock.now):
        """How far its time is from the true one."""
        with self.running():
            return pytest.approx(now().timestamp() - START - self.world.elapsed, abs=0.25)


class World:
    def __init__(self):
        self.elapsed, self.step, self.host = 0, 0, None
        self.hosts = [Host(self), Host(self)]

    def run(self, seconds, every=1):
        """Whether the time leapt meanwhile."""
        leaps = []
        for _ in range(seconds // every):
            self.elapsed += every
            leaps += [host.keep() for host in self.hosts]
        return any(leaps)

    def errors(self):
        return [host.error() for host in self.hosts]


@pytest.fixture
def world(db, monkeypatch):
    world, read = World(), timekeeping.read
    monkeypatch.setattr(clock, "_setting", None)
    monkeypatch.setattr(clock, "steady", lambda: world.elapsed - world.host.paused_for)
    monkeypatch.setattr(
        timekeeping, "read", lambda: read()._replace(wall=START + world.elapsed + world.step)
    )
    world.run(2)
    return world


@pytest.mark.parametrize("step", [4, HOUR, -HOUR, 31 * 24 * HOUR])
def test_a_step_that_is_taken_back_is_never_seen(world, step, caplog):
    world.step = step
    world.run(1)
    world.hosts.append(Host(world))
    world.run(1)
    assert world.errors() == [0, 0, 0]
    assert world.hosts[0].error(clock.wall_now) == step

    world.step = 0

    assert not world.run(2 * DOUBT_SECONDS, every=20)
    assert world.errors() == [0, 0, 0]
    assert f"clock has stepped by {step:+.1f} seconds" in caplog.text


@pytest.mark.parametrize("step", [2, HOUR])
def test_a_step_forward_that_lasts_is_followed_by_all(world, step):
    world.step = step
    assert not world.run(DOUBT_SECONDS - 10, every=10)
    assert world.errors() == [0, 0]

    assert world.run(25)
    assert world.errors() == [step, step]


def test_after_a_step_back_the_time_runs_slow_until_it_agrees(world):
    world.step, seen = -4, []
    for _ in range(45):
        world.run(1)
        with world.hosts[1].running():
            seen.append(timezone.now().timestamp())

    assert seen == sorted(set(seen))
    assert world.errors() == [-4, -4]


@pytest.mark.parametrize(("step", "error"), [(0, 0), (-HOUR, -60), (HOUR, HOUR)])
def test_a_restart_carries_on_from_no_earlier_than_the_stop(world, step, error):
    world.step = -2 * HOUR
    world.run(1)
    world.elapsed += 59
    world.step, world.hosts = step, [Host(world)]

    world.run(1)

    assert world.errors() == [error]


def test_a_host_that_was_paused_catches_up_with_the_others(world):
    world.elapsed += 30
    world.hosts[1].paused_for = 30

    world.run(1)

    assert world.errors() == [0, 0]


def test_a_step_back_stretches_no_rate_limit(settings, monkeypatch):
    settings.RATE_LIMITS, settings.REDIS_URL = True, ""
    rate, true_time = limits.Rate("tries on a clock that steps", 1, 10), time.time
    rate.spend("ada")
    monkeypatch.setattr(time, "time", lambda: true_time() - HOUR)

    rate.spend("ada")

    with pytest.raises(Problem):
        rate.spend("ada")


def test_nor_the_lease_of_a_leader_that_has_died(settings):
    if not settings.REDIS_URL:
        pytest.skip("needs Redis")
    redis_link.broker().client.set(
        f"{settings.CELERY_TASK_DEFAULT_QUEUE}:leader:stepped", "x", ex=HOUR
    )

    assert eventually(Leader("stepped").leads)
