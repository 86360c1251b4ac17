"""`/healthz`, `/readyz` and `/metrics` for a worker or a sweeper, which serve nothing else."""

import socket

import uvicorn

from common.problems import Problem
from games.live.asgi import Receive, Scope, Send
from spades_api.http import server
from spades_api.http.dispatch import dispatch
from spades_api.http.middleware import PROBES, REFUSAL


def serve(listener: socket.socket) -> None:
    uvicorn.Server(server.config(_application)).run([listener])


async def _application(scope: Scope, receive: Receive, send: Send) -> None:
    scope["headers"] = [each for each in scope["headers"] if each[0] == b"authorization"]
    if scope["path"].removesuffix("/") not in PROBES:
        scope["path"], scope[REFUSAL] = "/", Problem("not_found", "Only probes are served here.")
    await dispatch(scope, b"", send)
