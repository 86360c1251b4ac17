"""What a real server sends to a stand-in for Sentry on loopback."""

import gzip
import json
import re
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.exceptions import ImproperlyConfigured

from spades_api.configuration import sentry
from tests.ops.test_logs import CARD
from tests.support.cluster import manage
from tests.support.play import eventually
from tests.support.server import ROOT, Server, clean_environment

pytestmark = pytest.mark.once

ADDRESSES = {
    "X-Forwarded-For": "203.0.113.77",
    "X-Real-Ip": "2001:db8::77",
    "From": "ada@example.com",
}


@pytest.fixture
def receiver():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.bodies.append(gzip.decompress(body).decode())
            self.send_response_only(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies, server.dsn = [], f"http://key@127.0.0.1:{server.server_port}/1"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


def events(receiver):
    items = (json.loads(line) for body in receiver.bodies for line in body.splitlines())
    return [item for item in items if "exception" in item]


@pytest.mark.slow
def test_errors_arrive_with_no_card_seed_token_or_address(tmp_path, receiver):
    program = [sys.executable, "-m", "tests.ops.spilling"]
    with Server(tmp_path, program, SENTRY_DSN=receiver.dsn, PYTHONPATH=ROOT) as server:
        ada = server.nobody.guest()
        game = ada.solo(turn_seconds=1)
        answer = ada.send("POST", f"{game}/look?ticket=hunter2", {}, headers=ADDRESSES)
        eventually(lambda: len({each["logger"] for each in events(receiver)}) == 2)

    by_logger = {each["logger"]: each for each in events(receiver)}
    of_request, of_task = by_logger["django.request"], by_logger["games.scheduling.schedule"]
    game_id = game.removeprefix("/games/")
    assert of_request["tags"] == {"request": answer.headers["X-Request-ID"], "game": game_id}
    assert of_task["tags"] == {"game": game_id}
    cause, error = of_request["exception"]["values"]
    assert (cause["type"], error["type"]) == ("KeyError", "ValueError")
    assert error["stacktrace"]["frames"][-1]["function"] == "spill"
    # So each secret was there to be leaked.
    for name in ("Authorization", *ADDRESSES):
        assert re.search(rf"'{name}': '?(Bearer )?\*\*\*'", error["value"])
    assert "'next_seed': '***'" in cause["value"]
    assert "'south': ['***'" in cause["value"]

    sent = "".join(receiver.bodies)
    assert [
        secret for secret in (ada.token, "hunter2", *ADDRESSES.values()) if secret in sent
    ] == []
    assert CARD.findall(sent) + re.findall(r"[0-9a-f]{64}", sent) == []
    assert "'salt': '***'" in cause["value"]


@pytest.mark.slow
@pytest.mark.parametrize(("level", "ending"), [("error", ""), ("critical", "os._exit(1)")])
def test_a_process_that_ends_at_once_still_reports(tmp_path, receiver, level, ending):
    script = f"import logging, os; logging.getLogger('games').{level}('Gone'); {ending}"
    env = clean_environment(SPADES_DATA_DIR=tmp_path, SENTRY_DSN=receiver.dsn)

    manage("shell", "--no-imports", "-c", script, env=env)

    assert [each["message"] for each in events(receiver)] == ["Gone"]


@pytest.mark.parametrize(
    "address",
    ["203.0.113.7", "::1", "2001:DB8::7", "::ffff:203.0.113.7", "2001:db8:0:1:2:3:4:5", "fe80::"],
)
def test_every_form_of_an_address_is_masked(address):
    said = f"from {address} and [{address}]:80, at 12:30:05 on 1.2.0 ({address})."

    assert sentry._masked(said) == "from *** and [***]:80, at 12:30:05 on 1.2.0 (***)."


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setenv("SENTRY_DSN", "http://key@127.0.0.1:1/1")
    monkeypatch.setitem(sys.modules, "sentry_sdk", None)

    with pytest.raises(ImproperlyConfigured, match=r"SENTRY_DSN needs the `sentry` extra"):
        sentry.log_handlers()
