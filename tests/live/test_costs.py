"""What streams may cost the server: heartbeats, long catch-ups, crowds, and readers who stop."""

import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from itertools import islice
from urllib.parse import urlsplit

import psutil
import pytest

from common import limits
from tests.live.conftest import tuned
from tests.live.listening import up_to
from tests.support import sse
from tests.support.client import API
from tests.support.play import eventually, game_id
from tests.support.server import Server

LONG_LOG = 8000
LENGTHEN = """
from uuid import UUID
from games.engine.commands import ChangePace
from games.play.changes import locked
with locked(UUID("{game}")) as table:
    while table.state.version < {length}:
        table.perform(ChangePace(("fast", "normal")[table.state.version % 2]))
"""


def long_game(server):
    """Its host and its path."""
    host = server.nobody.guest("Ada")
    game = host.duo(host.found_club())
    done = server.run("shell", "-c", LENGTHEN.format(game=game_id(game), length=LONG_LOG))
    assert done.returncode == 0, done.stderr
    return host, game


def request_stream(server, reader, path, *, narrow=False):
    """A bare socket that has asked for a stream, and has read nothing."""
    link = socket.socket()
    link.settimeout(30)
    if narrow:  # or the buffers of a loopback connection would swallow megabytes
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    link.connect(("127.0.0.1", server.port))
    head = f"GET {API}{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {reader.token}"
    link.sendall(f"{head}\r\n\r\n".encode())
    return link


def status_of(link):
    return int(link.recv(12, socket.MSG_WAITALL).split()[1])


def peers_of(server):
    """The far port of each of the server's sockets."""
    sockets = psutil.Process(server.child.pid).net_connections("tcp")
    return [each.raddr.port for each in sockets if each.raddr]


def open_streams(server):
    bearer = {"Authorization": f"Bearer {server.env['SPADES_METRICS_TOKEN']}"}
    metrics = server.nobody.http.get("/metrics", headers=bearer).text
    return float(re.search(r"^spades_open_streams (.+)$", metrics, re.M)[1])


def database_connections(server):
    if url := server.env.get("DATABASE_URL"):
        return peers_of(server).count(urlsplit(url).port or 5432)
    files = psutil.Process(server.child.pid).open_files()
    return sum(each.path.endswith(".sqlite3") for each in files)


def test_heartbeats_keep_coming_with_the_version_and_the_time(hurried):
    ada = hurried.nobody.guest("Ada")
    game = ada.duo(ada.found_club())

    for path, version in ((f"{game}/stream", 2), ("/me/stream", None)):
        opened = datetime.now(UTC).replace(microsecond=0)
        with sse.stream(ada, path) as messages:
            beats = [up_to(messages, "heartbeat")[-1].data for _ in range(3)]

        assert [beat["version"] for beat in beats] == [version] * 3
        first, second, third = (datetime.fromisoformat(beat["now"]) for beat in beats)
        assert opened <= first < second < third <= datetime.now(UTC)


@pytest.mark.slow
def test_a_long_catch_up_is_whole_and_is_not_held_up_by_a_reader_who_stops(pushing):
    host, game = long_game(pushing)

    with request_stream(pushing, host, f"{game}/stream?after=0", narrow=True) as stalled:
        assert status_of(stalled) == 200
        with sse.stream(host, f"{game}/stream", after=0) as messages:
            *events, view = up_to(messages, "view")

        assert [event.id for event in events] == list(range(1, LONG_LOG + 1))
        assert view.data == host.get(game)
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # without it, a socket's end waits for its reader
            eventually(lambda: stalled.getsockname()[1] not in peers_of(pushing))


def test_a_reader_who_stops_is_dropped_with_most_of_the_log_never_read(hurried):
    host, game = long_game(hurried)

    with request_stream(hurried, host, f"{game}/stream?after=0", narrow=True) as stalled:
        assert status_of(stalled) == 200
        eventually(lambda: open_streams(hurried) == 0)

        # Whatever the server was holding for it comes now.
        with stalled.makefile("rb") as lines:
            ids = [line for line in lines if line.startswith(b"id: ")]

    assert 0 < len(ids) < LONG_LOG / 2


@pytest.mark.slow
def test_a_quiet_stream_is_not_taken_for_a_stalled_one(tmp_path):
    with (
        Server(tmp_path, tuned(heartbeat=0.5, poll=0.1, stalled=0.1)) as server,
        sse.stream(server.nobody.guest("Ada"), "/me/stream") as messages,
    ):
        assert [message.name for message in islice(messages, 3)] == ["heartbeat"] * 3


def test_open_streams_hold_no_thread_and_no_database_connection(pushing, ada, club):
    game, crowd = ada.duo(club), 100
    with ExitStack() as stack:
        links = []
        for path in (f"{game}/stream", "/me/stream") * (crowd // 2):
            links.append(stack.enter_context(request_stream(pushing, ada, path)))
            assert status_of(links[-1]) == 200

        assert psutil.Process(pushing.child.pid).num_threads() < crowd / 2
        assert 0 < database_connections(pushing) < crowd / 4

        ada.post(f"{game}/cut", text="c0ffee")
        for link in links[::2]:
            with link.makefile("rb") as lines:
                assert any(b"c0ffee" in line for line in lines)
        ports = {link.getsockname()[1] for link in links}
        assert ports <= set(peers_of(pushing))

    eventually(lambda: not ports & set(peers_of(pushing)))


def test_one_player_has_only_so_many_streams_however_fast_they_open_them(hurried):
    ada, bo = hurried.nobody.guest("Ada"), hurried.nobody.guest("Bo")
    game, most = ada.duo(ada.found_club()), limits.STREAMS.most
    paths = [f"{game}/stream", "/me/stream"] * most

    def opens(player):
        with request_stream(hurried, player, "/me/stream") as link:
            return status_of(link) == 200

    with ExitStack() as stack, ThreadPoolExecutor(8) as pool:
        asked = pool.map(lambda path: request_stream(hurried, ada, path), paths)
        links = [stack.enter_context(link) for link in asked]
        statuses = [status_of(link) for link in links]

        assert sorted(statuses) == [200] * most + [429] * most
        refused = ada.send("GET", "/me/stream")
        assert refused.json()["code"] == "rate_limited"
        assert int(refused.headers["retry-after"]) > 0
        assert opens(bo)

        links[statuses.index(200)].close()
        eventually(lambda: opens(ada))
