"""Keys and the feed, on real processes."""

import os
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from random import Random

import httpx
import pytest

from tests.support import sse
from tests.support.client import Caller
from tests.support.operator import arrange, follow, key_of, suspend, user
from tests.support.play import eventually
from tests.support.server import Server, WebProcess

WRITERS = 8


class Turns:
    """Sends each request to either process, again and again until one answers it."""

    def __init__(self, webs, token, seed):
        self.callers = [Caller(Caller.over_http(web.url).http, token) for web in webs]
        self.rng, self.numbers = Random(seed), (f"{seed}-{each}" for each in count())

    def ask(self, method, path, body=None):
        once = {"Idempotency-Key": next(self.numbers)}

        def attempt():
            with suppress(httpx.TransportError):
                answer = self.rng.choice(self.callers).send(method, path, body, headers=once)
                assert answer.is_success or answer.status_code == 503, answer.text
                return answer.is_success and answer.json()

        return eventually(attempt, 90)


@pytest.mark.slow
@pytest.mark.twice
def test_each_ending_comes_once_through_two_processes_eight_writers_and_kills(tmp_path):
    kind = "web" if os.environ.get("REDIS_URL") else "serve"
    with Server(tmp_path) as first, WebProcess(kind, tmp_path, first.env) as second:
        operator, webs = key_of(first), [first, second]
        acknowledged, heard, stop = [], [], threading.Event()

        def write(player):
            turns = Turns(webs, operator.token, player.id)
            table = {"seats": {"south": player.id}, "ready_seconds": 600}
            while not stop.is_set():
                game = turns.ask("POST", "/service/games", table)["id"]
                for void in (False, True)[: turns.rng.choice((1, 1, 2))]:
                    verb = "void" if void else "end"
                    turns.ask("POST", f"/service/games/{game}/{verb}", {"reason": "A test"})
                    acknowledged.append((game, void))

        def read():
            turns, cursor = Turns(webs, operator.token, "reader"), "0"
            while True:
                writing = not all(each.done() for each in writers)
                page = turns.ask("GET", f"/service/results?limit=7&after={cursor}")
                heard.extend((each["game"], each["void"]) for each in page["results"])
                cursor = page["cursor"]
                if not (writing or page["next"]):
                    return

        def let_some_end():
            enough = len(acknowledged) + 25
            eventually(lambda: len(acknowledged) > enough or any(w.done() for w in writers), 90)

        players = [user(operator, f"Writer{number}") for number in range(WRITERS)]
        with ThreadPoolExecutor(WRITERS + 1) as threads:
            writers = [threads.submit(write, player) for player in players]
            reader = threads.submit(read)
            try:
                for web in (second, first):
                    let_some_end()
                    web.stop()
                    web.start()
                let_some_end()
            finally:
                stop.set()
            for each in (*writers, reader):
                each.result()

        assert Counter(heard) == Counter(acknowledged) == Counter(set(acknowledged))
        assert [(each["game"], each["void"]) for each in follow(operator, limit=200)[0]] == heard
        assert len(heard) > 75


def test_a_key_is_shown_once_is_in_no_log_and_stops_at_once(server):
    operator = key_of(server, "brief")
    game = arrange(operator, ann := user(operator, "Brief"), ready_seconds=600)
    server.nobody.send("GET", f"/service{game}/stream", params={"ticket": operator.token})
    operator.send("GET", "/me")
    operator.send("POST", "/service/games", {"seats": 7})

    with sse.stream(operator, f"/service{game}/stream", after=0) as messages:
        ann.post(f"{game}/ready")
        seen = sse.until(messages, lambda each: each.data.get("type") == "hand_dealt")
        assert [each.data for each in seen if each.data.get("you")] == []
        assert server.run("key", "revoke", "brief").returncode == 0
        assert (
            sum(each.name == "heartbeat" for _, each in zip(range(99), messages, strict=False)) < 2
        )

    assert operator.reason("GET", "/service/results") == (401, "bad_token")
    listed = server.run("key", "list").stdout
    assert "brief" in listed
    assert operator.token not in listed + server.output()
    assert operator.token[4:20] not in server.output()


def test_a_player_hears_of_their_table_and_a_suspension_closes_their_stream(server):
    operator = key_of(server)
    player = user(operator, "Listener")

    with sse.stream(player, "/me/stream") as messages:
        game = arrange(operator, player, ready_seconds=600)
        told = sse.until(messages, lambda each: each.name == "table")[-1]
        assert told.data == {"game": game[-36:]}
        suspend(operator, player)
        assert (
            sum(each.name == "heartbeat" for _, each in zip(range(3), messages, strict=False)) < 2
        )
