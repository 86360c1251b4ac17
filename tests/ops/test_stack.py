"""The Compose file's own commands, as plain processes under the documented runtime role."""

import json
import secrets
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from types import SimpleNamespace

import psycopg
import pytest
import redis

from common import limits
from tests.ops import compose
from tests.ops.manual import needs_postgres, shell_blocks, type_in
from tests.ops.scraping import TOKEN, scrape
from tests.support import sse
from tests.support.client import Caller
from tests.support.cluster import manage, start_all
from tests.support.play import eventually, is_over, my_turn, plain_move, play_until, wait_for_bots
from tests.support.postgres import PostgresServer
from tests.support.server import RedisServer

pytestmark = [needs_postgres, pytest.mark.slow]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stack")
    services = compose.services(
        SPADES_SECRET_KEY=secrets.token_hex(32),
        SPADES_METRICS_TOKEN=TOKEN,
        SPADES_PROXY_COUNT="0",
        POSTGRES_PASSWORD="the owner's",
        RUNTIME_USER="spades_runtime",
        RUNTIME_PASSWORD="the role's",
    )
    postgres, broker = PostgresServer(folder), RedisServer(folder)
    broker.command += services["redis"]["command"][1:]
    ports = {"postgres": postgres.port, "redis": int(broker.url.split(":")[2].split("/")[0])}
    owner = compose.environment(services["migrate"], **ports)

    def containers(name, count):
        env = compose.environment(services[name], **ports)
        return [compose.Container(services[name], folder, env) for _ in range(count)]

    with postgres, broker, ExitStack() as stops:
        _set_up_as_its_image_does(postgres, services["postgres"]["environment"])
        subprocess.run(services["migrate"]["command"], env=owner, check=True, capture_output=True)
        type_in(*shell_blocks("A runtime role"), folder, owner | {"RUNTIME_PASSWORD": "the role's"})
        webs, workers = containers("web", 2), containers("worker", 2)
        sweepers = containers("sweeper", 1)
        parts = webs + workers + sweepers
        for part in parts:
            stops.callback(part.stop)
        yield SimpleNamespace(
            **{"services": services, "ports": ports, "postgres": postgres, "redis": broker},
            **{"webs": webs, "workers": workers, "sweepers": sweepers, "parts": parts},
        )


@pytest.fixture
def stack(running):
    """With whatever the last test stopped running again."""
    for group in ([running.postgres, running.redis], running.parts):
        if stopped := [each for each in group if not each.child or each.child.poll() is not None]:
            start_all(stopped)
    eventually(lambda: all(part.probe() == 200 for part in running.parts), 90)
    return running


def _set_up_as_its_image_does(postgres, settings):
    with psycopg.connect(postgres.url, autocommit=True) as admin:
        admin.execute(f"CREATE ROLE {settings['POSTGRES_USER']} LOGIN SUPERUSER")
        admin.execute(f"CREATE DATABASE {settings['POSTGRES_DB']}")


def duo_across(stack, **settings):
    """Ada on one web process and Bo on the other."""
    ada, bo = (web.nobody.guest() for web in stack.webs)
    return ada, bo, ada.duo(ada.found_club(bo), bo, **settings)


def move_is_heard(game, ada, bo, messages):
    view = play_until(game, [bo, ada], _souths_turn, bots=wait_for_bots)
    route, body = plain_move(ada.get(game))
    ada.post(f"{game}/{route}", **body)
    heard = sse.until(messages, lambda m: m.id and m.data["data"].get("turn") == body["turn"])
    return heard[-1].id > view["version"] and heard[-1].data["data"]["by"] == "player"


def _souths_turn(view):
    return view["turn"]["seat"] == "south"


def test_a_duo_game_is_played_across_processes_and_each_counts_its_moves(stack):
    def counted(by):
        return sum(scrape(part.nobody.http)("spades_moves_total", by=by) for part in stack.parts)

    before = {by: counted(by) for by in ("player", "bot")}
    ada, bo, game = duo_across(stack, rules={"target_score": 100})

    with sse.stream(bo, f"{game}/stream", after=0) as messages, ThreadPoolExecutor() as pool:
        eventually(lambda: scrape(bo.http)("spades_open_streams") == 1)
        played = pool.submit(play_until, game, [ada, bo], bots=wait_for_bots)
        heard = sse.until(messages, lambda message: message.name == "end", heartbeats=30)

    assert is_over(played.result())
    events = bo.all_of(f"{game}/events")
    assert [each.data for each in heard if each.id] == events
    for by, was in before.items():
        made = sum(event["data"].get("by") == by for event in events)
        eventually(lambda by=by, wanted=was + made: counted(by) >= wanted)
    assert scrape(ada.http)("spades_moves_total", by="bot") == 0
    eventually(lambda: scrape(bo.http)("spades_open_streams") == 0)
    assert manage("audit", env=stack.webs[0].env).returncode == 0


def test_a_move_crosses_web_processes_through_redis_and_still_arrives_without_it(stack):
    ada, bo, game = duo_across(stack)
    news = "spades:changed:" + game.removeprefix("/games/")

    with sse.stream(bo, f"{game}/stream") as messages:
        with redis.Redis.from_url(stack.redis.url) as client, client.pubsub() as channel:
            eventually(lambda: client.pubsub_numsub(news)[0][1])
            channel.subscribe(news)
            assert move_is_heard(game, ada, bo, messages)
            published = iter(lambda: channel.get_message(timeout=30), None)
            assert any(each["type"] == "message" for each in published)
        stack.redis.stop()

        assert move_is_heard(game, ada, bo, messages)
        assert move_is_heard(game, ada, bo, messages)  # so the bots have moved too

        with redis.Redis.from_url(stack.redis.start().url) as client:
            eventually(lambda: client.pubsub_numsub(news)[0][1])


def test_an_overdue_turn_is_played_once_after_the_workers_are_killed_and_redis_is_emptied(stack):
    ada = stack.webs[0].nobody.guest()
    game = ada.solo(turn_seconds=2)
    eventually(lambda: my_turn(ada.get(game)))
    for worker in stack.workers:
        worker.stop(signal.SIGKILL)
    view = ada.get(game)
    turn = view["turn"]["number"]
    eventually(lambda: scrape(ada.http)("spades_oldest_overdue_turn_seconds") > 0.5)
    with redis.Redis.from_url(stack.redis.url) as client:
        eventually(lambda: client.llen("spades"))
        client.flushall()
    assert ada.get(game)["turn"]["number"] == turn

    start_all(stack.workers)

    eventually(lambda: ada.get(game)["turn"]["number"] > turn + 1)
    (move,) = [e for e in ada.all_of(f"{game}/events") if e["data"].get("turn") == turn]
    if deadline := view["turn"]["deadline"]:  # none if the machine was slow enough to miss a turn
        assert move["data"]["by"] == "timeout"
        assert datetime.fromisoformat(move["at"]) >= datetime.fromisoformat(deadline)
    ada.post(f"{game}/leave")


def test_a_rate_limit_is_shared_by_the_web_processes(stack):
    player = stack.webs[0].nobody.guest()
    callers = [Caller(web.nobody.http, player.token) for web in stack.webs]
    time.sleep(1.1)  # a process that has just lost Redis leaves it alone for a second

    tries = range(limits.JOINS.most + 2)
    codes = [
        callers[n % 2].refusal("POST", "/clubs/join", {"code": "ABCDEFGHJK"})[1] for n in tries
    ]

    assert [code == "rate_limited" for code in codes] == [False] * limits.JOINS.most + [True] * 2


def test_the_health_checks_pass_and_fail_when_they_should(stack):
    def store_is_healthy(name):
        return compose.healthy(stack.services[name], stack.ports[name], stack.webs[0].env)

    web, worker, sweeper = stack.webs[0], stack.workers[0], stack.sweepers[0]
    for check in (web.healthy, worker.healthy, sweeper.healthy):
        eventually(check)
    assert store_is_healthy("postgres")
    assert store_is_healthy("redis")

    stack.redis.stop()
    eventually(lambda: worker.probe() == 503)
    assert [store_is_healthy("redis"), worker.healthy(), web.healthy()] == [False, False, True]
    eventually(sweeper.healthy)

    stack.postgres.stop()
    assert [store_is_healthy("postgres"), web.healthy(), sweeper.healthy()] == [False] * 3
    assert [part.probe("/healthz") for part in stack.parts] == [200] * 5


def test_every_part_answers_its_probes_with_postgresql_frozen(stack):
    with ThreadPoolExecutor(len(stack.parts)) as pool, stack.postgres.frozen():
        readiness = [pool.submit(part.probe) for part in stack.parts]

        assert [part.probe("/healthz") for part in stack.parts] == [200] * 5
        assert [each.result() for each in readiness] == [503] * 5


def test_a_web_process_loads_the_expert_when_it_is_first_asked(stack):
    ada = stack.webs[0].nobody.guest()
    game = ada.solo()
    play_until(game, [ada], lambda v: v["phase"] == "playing" and my_turn(v), bots=wait_for_bots)

    assert ada.refusal("GET", f"{game}/hint") == (503, "unavailable")
    assert eventually(lambda: ada.send("GET", f"{game}/hint").is_success, 120)


@pytest.mark.parametrize(
    "statement",
    [
        "TRUNCATE games_event",
        "DELETE FROM games_event",
        "UPDATE games_event SET type = 'x'",
        "ALTER TABLE games_event DISABLE TRIGGER USER",
        "DROP TABLE games_event",
        "INSERT INTO games_pack SELECT * FROM games_pack",
        "DELETE FROM games_pack",
    ],
)
def test_the_runtime_role_cannot_touch_the_log(stack, statement):
    with (
        psycopg.connect(stack.webs[0].env["DATABASE_URL"]) as database,
        pytest.raises(psycopg.errors.InsufficientPrivilege),
    ):
        database.execute(statement)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("DATABASE_URL", "//spades_runtime@", "//stranger:hunter2@"),
        ("REDIS_URL", "//", "//stranger:hunter2@"),
    ],
)
def test_credentials_that_are_refused_stop_start_up(stack, name, right, wrong):
    env = stack.webs[0].env
    stopped = manage("sweeper", env=env | {name: env[name].replace(right, wrong)})

    (line,) = stopped.stderr.splitlines()
    assert (stopped.returncode, name in line, "hunter2" in line) == (1, True, False)


def test_a_database_that_is_not_migrated_stops_start_up(stack):
    stopped = manage("worker", env=stack.webs[0].env | {"DATABASE_URL": stack.postgres.url})

    (line,) = stopped.stderr.splitlines()
    assert (stopped.returncode, "spades-api migrate" in line) == (1, True)


def test_every_part_stops_cleanly_having_logged_only_json(stack):
    assert [part.stop(signal.SIGTERM) for part in stack.parts] == [0] * 5

    lines = [json.loads(line) for part in stack.parts for line in part.output().splitlines()]
    assert {line["level"] for line in lines} <= {"INFO", "WARNING"}
    assert any(line["message"] == "The worker is starting" for line in lines)


def test_a_web_process_subscribes_only_to_what_it_streams(stack):
    ada, bo, game = duo_across(stack)
    news = "spades:changed:" + game.removeprefix("/games/")

    def listeners(count):
        return lambda: client.pubsub_numsub(news)[0][1] == count

    with redis.Redis.from_url(stack.redis.url) as client, sse.stream(ada, "/me/stream"):
        eventually(lambda: client.pubsub_numsub(f"spades:changed:{ada.id}")[0][1] == 1)
        assert listeners(0)()
        with sse.stream(bo, f"{game}/stream"), sse.stream(bo, f"{game}/stream"):
            eventually(listeners(1))
            with sse.stream(ada, f"{game}/stream"):
                eventually(listeners(2))
            eventually(listeners(1))
        eventually(listeners(0))
