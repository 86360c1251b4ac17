"""The web application: Django's WSGI handler on a few threads, with streams held outside it.

Django's own ASGI handler costs about twice the CPU a request, and a thread for each stream.
"""

import asyncio
import os
import re
from collections.abc import Iterator
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "spades_api.settings")
_wsgi: Any = get_wsgi_application()

from games.live.asgi import Message, Receive, Scope, Send, with_streams  # noqa: E402
from spades_api.middleware import body_limit  # noqa: E402

THREADS = 8
BODY_SECONDS = 30
_BOUNDARY = re.compile(rb"boundary=[^;]+")

_django: Any = WSGIMiddleware(_wsgi, workers=THREADS)


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] != "http":
        return
    body = await _read_body(receive, body_limit(scope["path"]))
    if body is None:
        return
    scope["headers"] = list(_plain_headers(scope, len(body)))
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive_again() -> Message:
        return unread.pop() if unread else await receive()

    if scope["path"].rstrip("/").endswith("/stream"):
        await with_streams(_django, scope, receive_again, send)
    else:
        await _django(scope, receive_again, send)


def _plain_headers(scope: Scope, length: int) -> Iterator[tuple[bytes, bytes]]:
    # WSGI would take a chunked body for an empty one.
    yield b"content-length", b"%d" % length
    for name, value in scope["headers"]:
        if name == b"content-type":
            # Django acts on its parameters before any error handler is in place. All is UTF-8.
            yield name, b"; ".join([value.partition(b";")[0], *_BOUNDARY.findall(value)[:1]])
        elif name not in (b"content-length", b"transfer-encoding"):
            yield name, value


async def _read_body(receive: Receive, limit: int) -> bytes | None:
    """The body, or enough of it to be over `limit`. None if the client gave up.

    It is read here so that a slow sender never holds one of Django's threads.
    """
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while True:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return None
                body += message.get("body", b"")
                if len(body) > limit or not message.get("more_body"):
                    return bytes(body[: limit + 1])
    except TimeoutError:
        return None
