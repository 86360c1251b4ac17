"""The web application: Django's WSGI handler on a few threads, with streams held outside it.

Django's own ASGI handler costs about twice the CPU a request, and a thread for each stream.
"""

import asyncio
import os
import re
from collections.abc import Iterator
from functools import partial

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "spades_api.settings")
django.setup(set_prefix=False)

from common import db, open_files  # noqa: E402
from games.live.asgi import Receive, Scope, Send, with_streams  # noqa: E402
from spades_api.http import reporting  # noqa: E402
from spades_api.http.dispatch import dispatch  # noqa: E402
from spades_api.http.middleware import body_limit  # noqa: E402

BODY_SECONDS = 30
_BOUNDARY = re.compile(rb"boundary=[^;]+")

open_files.raise_limit()
db.waits_are_limited.set()


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    reporting.start()
    if scope["type"] != "http":
        return
    body = await _read_body(receive, body_limit(scope["path"]))
    if body is None:
        return
    scope["headers"] = list(_plain_headers(scope, len(body)))
    if scope["path"].rstrip("/").endswith("/stream"):
        await with_streams(partial(dispatch, scope, body), scope, receive, send)
    else:
        await dispatch(scope, body, send)


def _plain_headers(scope: Scope, length: int) -> Iterator[tuple[bytes, bytes]]:
    # WSGI would take a chunked body for an empty one.
    yield b"content-length", b"%d" % length
    for name, value in scope["headers"]:
        if b"_" in name:
            continue  # WSGI would merge X_Forwarded_For into the proxy's X-Forwarded-For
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
