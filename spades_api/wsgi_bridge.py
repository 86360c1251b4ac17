"""Answer an ASGI request with Django's WSGI handler, in one trip to a thread.

a2wsgi's own middleware crosses to the event loop for the body, the status and each chunk, which was
a fifth of a move's CPU. Here the body has been read, and every answer is small enough to buffer.
"""

import asyncio
from concurrent.futures import Executor
from io import BytesIO
from typing import Any

from a2wsgi.wsgi import build_environ
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection

from games.live.asgi import Message, Scope, Send

_handler: Any = WSGIHandler()


async def answer(
    scope: Scope, body: bytes, send: Send, threads: Executor, *, disconnect: bool
) -> None:
    """`disconnect` is for threads that are mostly idle, and should not each keep a connection."""
    loop = asyncio.get_running_loop()
    start, content = await loop.run_in_executor(threads, _handle, scope, body, disconnect)
    await send(start)
    await send({"type": "http.response.body", "body": content})


def _handle(scope: Any, body: bytes, disconnect: bool) -> tuple[Message, bytes]:
    start: Message = {"type": "http.response.start"}

    def start_response(status: str, headers: list[tuple[str, str]]) -> None:
        start["status"] = int(status[:3])
        start["headers"] = [
            (name.lower().encode("latin1"), value.strip().encode("latin1"))
            for name, value in headers
        ]

    stream: Any = BytesIO(body)
    response = _handler(build_environ(scope, stream), start_response)
    try:
        return start, b"".join(response)
    finally:
        response.close()
        if disconnect:
            connection.close()
