"""A request's line, headers and trailers are bounded, before anything is known of its sender."""

import json
import socket
import threading
from http.client import HTTPResponse

import pytest

from spades_api.http import probe_server
from tests.support.ports import spare_port

pytestmark = pytest.mark.once

MEGABYTE = b"a" * 2**20
GET = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n"
POST = (
    b"POST /api/v1/auth/guest HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    b"Transfer-Encoding: chunked\r\n\r\n"
)
HEADS = {
    "a long URL": [b"GET /healthz?", *[MEGABYTE] * 32, b" HTTP/1.1\r\n\r\n"],
    "a long name": [GET, *[MEGABYTE] * 32, b": a\r\n\r\n"],
    "a long value": [GET, b"A: ", *[MEGABYTE] * 32, b"\r\n\r\n"],
    "a value that never ends": [GET, b"A: ", MEGABYTE[:40_000]],
    "just too long": [GET, b"A: ", MEGABYTE[:32_768], b"\r\n\r\n"],
    "many headers": [GET, b"A: a\r\n" * 200_000, b"\r\n"],
    "one too many": [GET, b"A: a\r\n" * 100, b"\r\n"],
}
BODIES = {
    "a long trailer": [POST, b"2\r\n{}\r\n0\r\nA: ", *[MEGABYTE] * 32, b"\r\n\r\n"],
    "many trailers": [POST, b"2\r\n{}\r\n0\r\n", b"A: a\r\n" * 200_000, b"\r\n"],
    "a long chunk extension": [POST, b"2;a=", *[MEGABYTE] * 32, b"\r\n{}\r\n0\r\n\r\n"],
}


@pytest.fixture(scope="module")
def probes():
    listener = socket.create_server(("127.0.0.1", port := spare_port()))
    threading.Thread(target=probe_server.serve, args=[listener], daemon=True).start()
    return port


def connect(port):
    return socket.create_connection(("127.0.0.1", port), timeout=30)


def ask(connection, *pieces):
    for piece in pieces:
        connection.sendall(piece)
    answer = HTTPResponse(connection)
    answer.begin()
    return answer.status, answer.headers["Content-Type"], json.loads(answer.read())


def assert_refused(port, pieces):
    with connect(port) as connection:
        status, kind, problem = ask(connection, *pieces)
    assert (status, kind, problem["code"]) == (431, "application/problem+json", "headers_too_large")


@pytest.mark.parametrize("case", HEADS | BODIES)
def test_too_much_is_refused(server, case):
    assert_refused(server.port, (HEADS | BODIES)[case])


@pytest.mark.parametrize("case", HEADS)
def test_by_a_workers_probes_too(probes, case):
    assert_refused(probes, HEADS[case])


def test_each_request_of_a_connection_may_come_up_to_the_limits(server):
    with connect(server.port) as connection:
        for _ in range(3):
            assert ask(connection, GET, (b"A: " + MEGABYTE[:320] + b"\r\n") * 99, b"\r\n")[0] == 200
            assert ask(connection, POST, b"1\r\n \r\n" * 20_000, b"2\r\n{}\r\n0\r\n\r\n")[0] == 201


def test_a_trailer_does_not_pass_for_a_header(server):
    token = server.nobody.guest().token.encode()
    start = POST.replace(b"auth/guest", b"auth/stream-ticket")

    with connect(server.port) as connection:
        status, *_ = ask(connection, start, b"0\r\nAuthorization: Bearer " + token, b"\r\n\r\n")

    assert status == 401
