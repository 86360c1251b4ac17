"""`/healthz`, `/readyz` and `/metrics` for a worker or a sweeper, which serve nothing else."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import Any

import uvicorn
from a2wsgi.wsgi import build_environ
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpResponse, HttpResponseNotFound
from django.urls import Resolver404, resolve

from common.db import refresh_connection
from games.live.asgi import Receive, Send
from spades_api.http import health, server

#: The probes that read the database share one connection. `/healthz` never waits for it.
_database_thread = ThreadPoolExecutor(1, thread_name_prefix="probes")


def serve(listener: socket.socket) -> None:
    uvicorn.Server(server.config(_application)).run([listener])


async def _application(scope: Any, receive: Receive, send: Send) -> None:
    no_body: Any = BytesIO()
    scope["headers"] = [each for each in scope["headers"] if each[0] == b"authorization"]
    request = WSGIRequest(dict(build_environ(scope, no_body)))
    if request.path_info.removesuffix("/") == "/healthz":
        response = _answer(request)
    else:
        response = await asyncio.wrap_future(_database_thread.submit(_answer, request))
    headers = [(name.encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": response.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})


def _answer(request: WSGIRequest) -> HttpResponse:
    refresh_connection()
    try:
        view = resolve(request.path_info.removesuffix("/"), health.__name__).func
    except Resolver404:
        return HttpResponseNotFound()
    response: HttpResponse = view(request)
    return response
