"""`/healthz`, `/readyz` and `/metrics` for a worker or a sweeper, which have no web server."""

import socket
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from socketserver import ThreadingMixIn
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpResponse, HttpResponseNotFound
from django.urls import Resolver404, resolve

from common.db import refresh_connection
from spades_api import health

#: The probes that read the database share one connection. `/healthz` never waits for it.
_database_thread = ThreadPoolExecutor(1, thread_name_prefix="probes")


class _Handler(WSGIRequestHandler):
    timeout = 2  # a silent caller must not keep its thread

    def log_message(self, format: str, *args: Any) -> None:
        """It would print each request's line as it was sent."""


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A caller that hangs up or says nothing is not news."""


def serve(listener: socket.socket) -> None:
    server = _Server(listener.getsockname(), _Handler, bind_and_activate=False)
    server.socket.close()
    server.socket = listener
    server.server_name, server.server_port = listener.getsockname()[:2]
    server.setup_environ()
    server.set_app(_application)
    server.serve_forever()


def _application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    request = WSGIRequest(environ)
    if request.path_info.removesuffix("/") == "/healthz":
        response = _answer(request)
    else:
        response = _database_thread.submit(_answer, request).result()
    start_response(f"{response.status_code} {response.reason_phrase}", list(response.items()))
    return [b"" if request.method == "HEAD" else response.content]


def _answer(request: WSGIRequest) -> HttpResponse:
    refresh_connection()
    try:
        view = resolve(request.path_info.removesuffix("/"), health.__name__).func
    except Resolver404:
        return HttpResponseNotFound()
    response: HttpResponse = view(request)
    return response
