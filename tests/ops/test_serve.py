"""`spades-api serve`, as its user meets it."""

import signal
import socket
import stat
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.ops.scraping import TOKEN, scrape
from tests.support import sse
from tests.support.cluster import manage
from tests.support.play import eventually, my_turn, plain_move, play_until, wait_for_bots
from tests.support.server import Server, clean_environment


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    with Server(
        tmp_path_factory.mktemp("serve"), first_start=True, SPADES_METRICS_TOKEN=TOKEN
    ) as server:
        yield server


@pytest.fixture
def serve(installed):
    return installed if installed.child.poll() is None else installed.start()


def test_it_prints_addresses_that_work(serve):
    urls = [word for word in serve.output().split() if word.startswith("http://")]

    assert urls[:3] == [f"{serve.url}/", f"{serve.url}/api/docs", f"{serve.url}/admin/"]
    assert all(serve.nobody.http.get(url, follow_redirects=True).is_success for url in urls)


def test_a_port_that_is_taken_is_all_that_it_says(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        stopped = manage("serve", "--port", port, env=clean_environment(SPADES_DATA_DIR=tmp_path))

    (line,) = (stopped.stdout + stopped.stderr).splitlines()
    assert (stopped.returncode, f"Port {port} is already in use" in line) == (1, True)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM], ids=lambda how: how.name)
def test_it_stops_quietly_and_ends_its_streams(serve, how):
    ada = serve.nobody.guest()
    game = ada.solo(pace="normal")
    said = len(serve.output())

    with (
        sse.stream(ada, f"{game}/stream") as of_game,
        sse.stream(ada, "/me/stream") as of_player,
        socket.create_connection(("127.0.0.1", serve.port)),  # one that never sends a request
    ):
        eventually(lambda: scrape(ada.http)("spades_open_streams") == 2)
        assert serve.stop(how) == 0
        # Had the server waited for them and then given up, they would be cut off, and raise.
        assert list(of_game)
        assert list(of_player)

    assert serve.output()[said:] == ""


@pytest.mark.slow
def test_it_keeps_its_secret_key_to_itself_and_across_restarts(serve):
    ada = serve.nobody.guest()
    ticket = ada.post("/auth/stream-ticket")["ticket"]
    key = serve.folder / "data" / "secret_key"
    before = key.read_text()

    serve.stop()
    serve.start()

    assert (key.read_text(), stat.S_IMODE(key.stat().st_mode)) == (before, 0o600)
    with sse.stream(serve.nobody, "/me/stream", ticket=ticket) as messages:
        assert next(messages).name == "heartbeat"


@pytest.mark.slow
def test_after_kill_9_every_acknowledged_move_is_there_and_every_game_carries_on(serve):
    ada = serve.nobody.guest()
    games = [ada.solo(pace=pace) for pace in ("instant", "instant", "instant", "fast")]
    told = {game: [] for game in games}
    with_a_clock = ada.solo(turn_seconds=1)

    def play(game):
        try:
            while True:
                route, body = plain_move(
                    eventually(lambda: my_turn(view := ada.get(game)) and view)
                )
                view = ada.post(f"{game}/{route}", **body)
                told[game].append((view["version"], view["log_hash"]))
        except httpx.TransportError:
            return

    with ThreadPoolExecutor(len(games)) as pool:
        players = [pool.submit(play, game) for game in games]
        try:
            eventually(lambda: all(told.values()))
        finally:
            serve.stop(signal.SIGKILL)
    assert [player.result() for player in players] == [None] * len(games)
    serve.start()

    for game in games:
        version, log_hash = told[game][-1]
        assert ada.get(f"{game}/replay", version=version)["log_hash"] == log_hash
        goal = ada.get(game)["turn"]["number"] + 4
        play_until(
            game, [ada], lambda v, goal=goal: v["turn"]["number"] >= goal, bots=wait_for_bots
        )
    eventually(lambda: ada.get(with_a_clock)["seats"]["south"]["away"])
    assert serve.run("audit").returncode == 0
